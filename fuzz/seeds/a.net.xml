<net lefthand="false">
<location netOffset="-500000,-5000000" projParameter="+proj=utm +zone=32"/>
<edge id=":C_0" function="internal"><lane id=":C_0_0" speed="9" length="10" shape="0,-5 0,5"/></edge>
<edge id=":C_1" function="internal"><lane id=":C_1_0" speed="8" length="4" shape="-5,0 -1,0"/></edge>
<edge id=":C_2" function="internal"><lane id=":C_2_0" speed="7" length="6" shape="-1,0 5,0"/></edge>
<edge id=":C_c" function="crossing" crossingEdges="e"><lane id=":C_c_0" speed="1" width="3" shape="4,-3 4,3"/></edge>
<edge id="w" from="W" to="C" type="highway.primary" name="West Road">
<lane id="w_0" allow="pedestrian" speed="2" length="60" width="2" shape="-65,-3 -5,-3"/>
<lane id="w_1" disallow="pedestrian truck" speed="14" length="60" shape="-65,0 -5,0"/>
<lane id="w_2" speed="14" length="60" shape="-65,3 -5,3"/>
</edge>
<edge id="e" from="C" to="E"><lane id="e_0" speed="14" length="40" shape="5,0 45,0"/></edge>
<edge id="b" from="E" to="S"><lane id="b_0" speed="10" length="90" shape="48,-3 48,-48 3,-48"/></edge>
<edge id="s" from="S" to="C"><lane id="s_0" speed="14" length="40" shape="0,-45 0,-5"/></edge>
<edge id="n" from="C" to="N"><lane id="n_0" speed="14" length="90" shape="0,5,2 0,45,3"/></edge>
<tlLogic id="T" type="actuated" offset="4">
<phase duration="8" minDur="3" maxDur="12" state="Grr"/>
<phase duration="2" state="yrG"/>
<phase duration="6" state="gGr"/>
</tlLogic>
<junction id="C" type="traffic_light" x="0" y="0" incLanes="s_0 w_1 w_2" shape="-5,5 5,5 5,-5 -5,-5">
<request index="0" response="0100" foes="1100"/>
<request index="1" response="0100" foes="0100"/>
<request index="2" response="0000" foes="0011"/>
</junction>
<junction id="W" type="dead_end" x="-65" y="0"/>
<junction id="E" type="priority_stop" x="48" y="0"/>
<junction id="S" type="allway_stop" x="0" y="-48"/>
<junction id="N" type="dead_end" x="0" y="45"/>
<connection from="w" to="e" fromLane="1" toLane="0" via=":C_1_0" dir="s" state="M" tl="T" linkIndex="0"/>
<connection from="w" to="n" fromLane="2" toLane="0" dir="l" state="m" tl="T" linkIndex="0"/>
<connection from="s" to="n" fromLane="0" toLane="0" via=":C_0_0" dir="s" state="o" tl="T" linkIndex="1"/>
<connection from="s" to="e" fromLane="0" toLane="0" dir="r" state="m"/>
<connection from="e" to="b" fromLane="0" toLane="0" dir="r" state="s"/>
<connection from="b" to="s" fromLane="0" toLane="0" dir="r" state="w"/>
<connection from=":C_1" to="e" fromLane="0" toLane="0" via=":C_2_0"/>
<connection from="w" to=":C_c" fromLane="0" toLane="0" tl="T" linkIndex="2"/>
<roundabout edges="b"/>
</net>

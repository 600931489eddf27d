<routes>
<vType id="car" length="4" width="1.8" minGap="2" maxSpeed="30" accel="3" decel="4" sigma="0.5" tau="1"/>
<vType id="bus" vClass="bus" speedFactor="normc(1.2,0.2,0.5,2)" speedDev="0.1" probability="0.3"/>
<vTypeDistribution id="mix" vTypes="car bus" probabilities="3 1"/>
<busStop id="halt" lane="e_0" endPos="30"/>
<route id="across" edges="w e"/>
<route id="lap" edges="s e b" repeat="2" cycleTime="30"><stop busStop="halt" until="9"/></route>
<routeDistribution id="any" routes="across" probabilities="1"><route edges="w n" probability="2"/></routeDistribution>
<vehicle id="a" type="bus" route="lap" depart="0" departPos="20" departSpeed="max" departLane="0"/>
<vehicle id="b" type="car" depart="1" speedFactor="1.1" arrivalPos="10"><route edges="b s n"/></vehicle>
<trip id="c" from="w" via="b" to="n" depart="2" departLane="best"><stop lane="b_0" endPos="9" duration="3"/></trip>
<flow id="d" type="mix" route="any" begin="0" end="60" period="4" departLane="free" departSpeed="5"/>
<flow id="e" from="s" to="n" begin="3" number="4" vehsPerHour="900" departPos="free"/>
<interval begin="5" end="40"><flow id="f" route="lap" probability="0.1" departLane="random"/></interval>
</routes>

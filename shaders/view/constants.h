// Constants that C++ and GLSL share.
#ifndef THRONG_VIEW_CONSTANTS_H
#define THRONG_VIEW_CONSTANTS_H

#ifdef __cplusplus
namespace throng::shader {
using uint = unsigned;
#endif

const uint kSight = 450;  // m
const uint kHazeColour = 0xdde6ecU;
const uint kArcSegments = 16;
const uint kSlabPeriod = 2;  // m, after which the pattern of paved ground repeats

// The shapes of sprite.frag.
const uint kShapeRock = 0;
const uint kShapeMarker = 1;
const uint kShapeLizard = 2;
const uint kShapeWalker = 3;
const uint kShapeVehicle = 4;
const uint kShapeBoid = 5;
const uint kShapeCount = 6;

// The low byte of an instance's style: which vehicle, or which marker.
const uint kCar = 0;
const uint kVan = 1;
const uint kBus = 2;
const uint kLorry = 3;
const uint kBicycle = 4;
const uint kMarkerLight = 0;  // plus 0, 1 or 2 for the lamp that is lit: red, amber or green
const uint kMarkerStop = 3;
const uint kMarkerGiveWay = 4;
const uint kMarkerClosed = 5;
const uint kMarkerRing = 6;

// The bits above it. The upper half is a phase, or a seed.
const uint kStyleBraking = 0x100U;
const uint kStyleWrecked = 0x200U;
const uint kStyleBeacon = 0x400U;
const uint kStyleBlink = 0x800U;

// The opacity byte of a model's vertex says where its colour comes from.
const uint kPartFixed = 0;
const uint kPartTinted = 1;
const uint kPartGlowing = 2;  // the instance's colour, unlit
const uint kPartBrakeLight = 3;

#ifdef __cplusplus
}  // namespace throng::shader
#endif
#endif

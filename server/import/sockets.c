#include "server/import/sockets.h"

#include "common/base/memory.h"

#include <fnmatch.h>

// clang-format off
#define TO_LEFT  {-1, 0, 0}
#define TO_RIGHT {1, 0, 0}
#define TO_DOWN  {0, -1, 0}
#define TO_UP    {0, 1, 0}
#define TO_BACK  {0, 0, -1}
#define TO_FRONT {0, 0, 1}
#define SOCKET(standing, joins, x, y, z, way) {SOCKET_##standing, JOINS_##joins, {x, y, z}, TO_##way}
#define SEEN(...)   SOCKET(SEEN, __VA_ARGS__)
#define LIKELY(...) SOCKET(LIKELY, __VA_ARGS__)
#define ON_PIPE     {SOCKET_SEEN, JOINS_PIPE, {0, 0, 0}, {0, 0, 0}}

// The housings that several prefabs share. `S` is SEEN or LIKELY.
#define IN_LINE(S)         S(INPUT, 0, 0, 1, FRONT), S(OUTPUT, 0, 0, -1, BACK)
#define IN_LINE_WIRED(S)   IN_LINE(S), S(POWER_AND_DATA, -1, 0, 0, LEFT)
#define BACKWARDS(S)       S(INPUT, 0, 0, -1, BACK), S(OUTPUT, 0, 0, 1, FRONT)
#define CABINET(S)         S(INPUT, -1, 0, 0, LEFT), S(POWER, 1, 0, -1, BACK), S(DATA, 0, 0, -1, BACK)
#define THREE_WAY(S)       CABINET(S), S(OUTPUT, 2, 0, 0, RIGHT), S(OUTPUT2, 1, 0, 1, FRONT)
#define WIRED_BELOW(S)     S(POWER_AND_DATA, 0, -1, 0, DOWN)
#define WIRED_ABOVE(S)     S(POWER_AND_DATA, 0, 1, 0, UP)
#define BRIDGE(S)          S(POWER_AND_DATA, -1, 0, 0, LEFT), S(POWER_OUT, 1, 0, 0, RIGHT)
#define BRIDGE_REVERSED(S) S(POWER_AND_DATA, 1, 0, 0, RIGHT), S(POWER_OUT, -1, 0, 0, LEFT)
#define BATTERY(S)         S(POWER, 1, 0, 2, FRONT), S(POWER_OUT, 1, 0, -1, BACK), S(DATA, 0, 0, -1, BACK)
#define LOGIC_UNIT(S)      S(POWER, 0, 1, 0, UP), S(DATA, -1, 0, 0, LEFT), S(DATA, 1, 0, 0, RIGHT)
#define DOOR(S)            S(POWER, 1, -2, 1, FRONT), S(DATA, -1, -2, 1, FRONT)
#define DUAL_PANEL(S)      S(POWER, -2, 0, 0, LEFT), S(DATA, 2, 0, 0, RIGHT)

enum {
    OWN = 1 << PORT_OWN, IN = 1 << PORT_INPUT, IN2 = 1 << PORT_INPUT2, OUT = 1 << PORT_OUTPUT, OUT2 = 1 << PORT_OUTPUT2,
    ALL = OWN | IN | IN2 | OUT | OUT2,
};
#define PIPES(liquid, gas) .liquid_ports = (liquid), .gas_ports = (gas)
#define LARGE .reach_steps = LONGEST_REACH_STEPS

static const Layout layouts[] = {
    // Vents, pumps and valves.
    {"StructureActiveVent", .sockets = {SEEN(PIPE, 0, -1, 0, DOWN), WIRED_ABOVE(SEEN)}},
    {"*ActiveVent*", .sockets = {LIKELY(PIPE, 0, -1, 0, DOWN), WIRED_ABOVE(LIKELY)}},
    {"*PoweredVent*", PIPES(0, ALL), .reach_steps = 6},
    {"Structure?(Liquid)VolumePump", .sockets = {IN_LINE_WIRED(SEEN)}},
    {"Structure?(Liquid)TurboVolumePump",
     .sockets = {IN_LINE(SEEN), SEEN(POWER, 1, 0, 0, RIGHT), LIKELY(DATA, -1, 0, 0, LEFT)}},
    {"StructurePressureRegulator", .sockets = {IN_LINE_WIRED(SEEN)}, .limits_its_output = true},
    {"StructureBackPressureRegulator", .sockets = {IN_LINE_WIRED(SEEN)}},
    {"StructureLiquidPressureRegulator", .sockets = {IN_LINE_WIRED(LIKELY)}, PIPES(ALL, 0), .limits_its_output = true},
    {"StructureBackLiquidPressureRegulator", .sockets = {IN_LINE_WIRED(LIKELY)}, PIPES(ALL, 0)},
    {"StructureGasMixer", .sockets = {IN_LINE_WIRED(SEEN), SEEN(INPUT2, 1, 0, 0, RIGHT)}},
    {"StructureValve", .sockets = {IN_LINE(SEEN)}, .is_reversible = true},
    {"Structure@(PipeOneWayValveLever|CondensationValve)", .sockets = {IN_LINE(SEEN)}},
    {"StructurePipeOneWayValve", .sockets = {BACKWARDS(SEEN)}},
    {"StructureLiquidPipeOneWayValve", .sockets = {BACKWARDS(LIKELY)}},
    {"StructurePipeLiquidOneWayValveLever", .sockets = {IN_LINE(LIKELY)}},
    {"Structure@(*Digital|Liquid)Valve", .sockets = {IN_LINE_WIRED(LIKELY)}, .is_reversible = true},
    {"Structure@(Expansion|Purge)Valve", .sockets = {LIKELY(POWER_AND_DATA, -1, 0, 0, LEFT)}, PIPES(IN, OUT)},
    {"StructurePressurantValve",
     .sockets = {LIKELY(POWER_AND_DATA, -1, 0, 0, LEFT)}, PIPES(OUT, IN), .limits_its_output = true},
    {"Landingpad_*ConnectorInward*", .sockets = {SEEN(INPUT, 0, -2, 3, FRONT), SEEN(POWER_AND_DATA, 1, -2, 3, FRONT)}},
    {"Landingpad_LiquidConnectorOutward*", .is_closed = true, // it takes no gas from the pad
     .sockets = {SEEN(OUTPUT, 0, -2, 3, FRONT), SEEN(POWER_AND_DATA, 1, -2, 3, FRONT)}},
    {"Landingpad_*ConnectorOutward*",
     .sockets = {SEEN(OUTPUT, 0, -2, 3, FRONT), SEEN(POWER_AND_DATA, 1, -2, 3, FRONT)}},
    {"Landingpad_*", LARGE},

    // Machines.
    {"Structure@(Filtration|AirConditioner)", .sockets = {THREE_WAY(SEEN)}},
    {"StructureFiltrationLiquid", .sockets = {THREE_WAY(LIKELY)}, PIPES(ALL, 0)},
    {"H2Combustor", .sockets = {CABINET(SEEN), SEEN(OUTPUT, 1, 0, 1, FRONT)}},
    {"StructureElectrolyzer", .sockets = {CABINET(LIKELY)}, PIPES(IN, OUT)},
    {"StructureGasGenerator", PIPES(0, ALL), .burns_its_input = true, .reach_steps = 6},
    {"StructureFurnace", .sockets = {SEEN(OUTPUT, -2, 1, 0, LEFT)}, PIPES(OUT2, IN | OUT)},
    {"StructureAdvancedFurnace", .sockets = {SEEN(INPUT, 0, 0, -2, BACK), SEEN(OUTPUT, 0, 1, -2, BACK),
                                  SEEN(POWER, -1, -1, 2, FRONT), SEEN(DATA, 1, -1, 2, FRONT)}, PIPES(OUT2, IN | OUT)},
    {"StructureEvaporationChamber", PIPES(IN, IN2 | OUT)},
    {"StructureCondensationChamber", PIPES(OUT, IN | IN2)},
    {"StructureIceCrusher",
     .sockets = {SEEN(OUTPUT, 0, 2, -1, BACK), SEEN(OUTPUT2, 0, 1, -1, BACK), SEEN(POWER, 0, 0, 1, FRONT)},
     .is_closed = true},
    {"StructureSleeperVertical",
     .sockets = {SEEN(INPUT, 1, 0, 0, RIGHT), SEEN(POWER, -1, 0, 2, FRONT)}, .is_closed = true},
    {"StructureAdvancedComposter", .sockets = {SEEN(POWER, 0, 0, 1, FRONT)}, .is_closed = true},
    {"*@(Sleeper|CryoTube|SuitStorage|BottleFiller|Fountain|Fridge|HydroponicsStation)*", .is_closed = true},

    // Heat.
    {"StructureWallHeater", .sockets = {WIRED_ABOVE(SEEN)}},
    {"StructureWallCooler", .sockets = {SEEN(PIPE, 0, -1, 0, DOWN), WIRED_ABOVE(SEEN)}},
    {"StructureWaterWallCooler", .sockets = {LIKELY(PIPE, 0, -1, 0, DOWN), WIRED_ABOVE(LIKELY)}},
    {"*@(PipeRadiator*|PipeHeater|PipeIgniter|PipeAnaly*|PassiveLiquidDrain)", .sockets = {ON_PIPE}},
    {"StructureMediumConvectionRadiator", .sockets = {SEEN(INPUT, -2, 0, 0, LEFT), SEEN(OUTPUT, 2, 0, 0, RIGHT)}},
    {"*Radiator*",
     .sockets = {LIKELY(INPUT, -2, 0, 0, LEFT), LIKELY(OUTPUT, 2, 0, 0, RIGHT)}, .is_reversible = true, LARGE},
    {"StructureSmallDirectHeatExchangeLiquidtoGas",
     .sockets = {SEEN(INPUT, 1, 0, 0, RIGHT), SEEN(INPUT2, 1, 1, 0, RIGHT)}},
    {"StructureSmallDirectHeat*", .sockets = {LIKELY(INPUT, 1, 0, 0, RIGHT), LIKELY(INPUT2, 1, 1, 0, RIGHT)},
     .is_reversible = true},
    {"StructureLargeDirectHeatExchangeGastoLiquid",
     .sockets = {SEEN(INPUT, 1, 0, 1, FRONT), SEEN(INPUT2, -1, 0, 1, FRONT)}},
    {"*DirectHeat*", .sockets = {LIKELY(INPUT, 1, 0, 1, FRONT), LIKELY(INPUT2, -1, 0, 1, FRONT)}, .is_reversible = true,
     .reach_steps = 6},
    {"*PassthroughHeatExchangerGasToLiquid", PIPES(IN2 | OUT2, IN | OUT)},

    // Tanks and trays.
    {"StructureTankSmall", .sockets = {SEEN(PIPE, 0, -2, 2, FRONT)}},
    {"Structure?(Liquid)TankSmallInsulated", .sockets = {SEEN(PIPE, 0, 0, 2, FRONT)}},
    {"*TankSmall*", .sockets = {LIKELY(PIPE, 0, -2, 2, FRONT)}},
    {"*@(TankBig|FuelTank)*", LARGE},
    {"Structure@(Gas|Liquid)TankStorage", .sockets = {SEEN(PIPE, 0, 0, 1, FRONT)}},
    {"StructurePortablesConnector", .sockets = {SEEN(INPUT, 0, 0, 1, FRONT), SEEN(INPUT2, -1, 0, 1, FRONT)}},
    {"StructureHydroponicsTrayData", PIPES(ALL, 0), .is_reversible = true, .reach_steps = 2},

    // Power.
    {"StructureBattery?(Large)", .sockets = {BATTERY(SEEN)}},
    {"Structure@(AreaPowerControl|TransformerSmall)", .sockets = {BRIDGE(SEEN)}},
    {"StructureAreaPowerControlReversed", .sockets = {BRIDGE_REVERSED(SEEN)}},
    {"StructureTransformerSmallReversed", .sockets = {BRIDGE_REVERSED(LIKELY)}},
    {"Structure@(SolarPanel|UprightWindTurbine)", .sockets = {SEEN(POWER_AND_DATA, -2, 0, 0, LEFT)}},
    {"StructureSolarPanelDual", .sockets = {DUAL_PANEL(SEEN)}},
    {"StructureSolarPanelDual*", .sockets = {DUAL_PANEL(LIKELY)}},
    {"StructureSolarPanel1x5*", LARGE},
    {"StructureSolarPanel*", .sockets = {LIKELY(POWER_AND_DATA, -2, 0, 0, LEFT)}},
    {"StructureWindTurbine", .sockets = {SEEN(POWER, 0, -2, -3, BACK)}},
    {"StructureSolidFuelGenerator", .sockets = {SEEN(POWER, 2, 0, 0, RIGHT), SEEN(DATA, -1, 0, 0, LEFT)}},
    {"StructurePowerConnector", .sockets = {SEEN(POWER, 0, 0, 1, FRONT)}},

    // Control.
    {"StructureCircuitHousing", .sockets = {SEEN(POWER, 0, 1, 0, UP), SEEN(DATA, 0, -1, 0, DOWN)}},
    {"StructureLogic@(Reader|BatchWriter)", .sockets = {LOGIC_UNIT(SEEN)}},
    {"StructureLogic@(Math|Compare)", .sockets = {LOGIC_UNIT(SEEN), SEEN(DATA, 0, -1, 0, DOWN)}},
    {"StructureLogic@(*Reader|Writer*|MathUnary)", .sockets = {LOGIC_UNIT(LIKELY)}},
    {"StructureLogic@(Gate|MinMax|Select)", .sockets = {LOGIC_UNIT(LIKELY), LIKELY(DATA, 0, -1, 0, DOWN)}},
    {"StructureLogicMemory", .sockets = {SEEN(DATA, 0, 1, 0, UP), SEEN(DATA, 0, -1, 0, DOWN)}},
    {"StructureLogic@(Button|Switch*|Dial|HashGen)",
     .sockets = {LIKELY(DATA, 0, 1, 0, UP), LIKELY(DATA, 0, -1, 0, DOWN)}},
    {"StructureGasSensor", .sockets = {SEEN(DATA, 0, -1, 0, DOWN)}},
    {"Structure@(Console|DaylightSensor|LightRound|LightLong?(Wide)|WallLight|BatteryChargerSmall)",
     .sockets = {WIRED_BELOW(SEEN)}},
    {"Structure@(*Sensor|ConsoleLED*|Diode*|FlashingLight|WallLight*|LightRound*|Klaxon)",
     .sockets = {WIRED_BELOW(LIKELY)}},

    // Doors, and what only draws power.
    {"Structure@(Composite|Glass)Door", .sockets = {DOOR(SEEN)}},
    {"Structure@(Airlock|BlastDoor)", .sockets = {DOOR(LIKELY)}},
    {"*@(Hang[ae]r|AirlockGate|AirlockWide|DeepMiner|SatelliteDish|Engine|Telescope|Silo)*", LARGE},
    {"StructureLightLongAngled", .sockets = {SEEN(POWER_AND_DATA, 2, 0, 0, RIGHT)}},
    {"StructureGrowLight", .sockets = {SEEN(POWER, 0, -1, 0, DOWN), SEEN(DATA, -1, -1, 0, DOWN)}},
    {"Structure@(Autolathe|ElectronicsPrinter|HydraulicPipeBender|ToolManufactory|AutomatedOven)",
     .sockets = {SEEN(POWER, -1, 0, 1, FRONT)}},
    {"Structure@(Centrifuge|Bench)", .sockets = {SEEN(POWER, 1, 0, 1, FRONT)}},
    {"StructureRecycler", .sockets = {SEEN(POWER, 0, 0, 1, FRONT)}},
    {"StructureStacker?(Reverse)", .sockets = {SEEN(POWER_AND_DATA, 0, 0, 1, FRONT)}},
    {"StructureArcFurnace", .sockets = {SEEN(POWER, 1, 0, 0, RIGHT)}},
    {"StructureBatteryCharger", .sockets = {SEEN(POWER, -1, -1, 0, DOWN)}},
    {.pattern = "*"},
};

enum {
    RIGHT = 1 << FACE_PLUS_X, LEFT = 1 << FACE_MINUS_X, UP = 1 << FACE_PLUS_Y, DOWN = 1 << FACE_MINUS_Y,
    FRONT = 1 << FACE_PLUS_Z, BACK = 1 << FACE_MINUS_Z,
};

static const Shape shapes[] = {
    {"*Straight?(H)3", FRONT | BACK, 3},
    {"*Straight?(H)5", FRONT | BACK, 5},
    {"*Straight?(H)10", FRONT | BACK, 10},
    {"*Straight?(H)", FRONT | BACK, 1},
    {"*InLineTank*1x1", UP | DOWN, 1},
    {"*InLineTank*1x2", UP | DOWN, 2},
    {"*InLineTank*1x3", UP | DOWN, 3},

    {"StructureCableCorner", LEFT | FRONT, 1},
    {"StructureCableCorner3", LEFT | DOWN | FRONT, 1},
    {"StructureCableCorner4", LEFT | DOWN | FRONT | BACK, 1},
    {"StructureCableCornerH", LEFT | BACK, 1},
    {"StructureCableCornerH3", LEFT | DOWN | BACK, 1},
    {"StructureCableJunction", LEFT | FRONT | BACK, 1},
    {"StructureCableJunctionH", LEFT | RIGHT | BACK, 1},
    {"StructureCableJunction?(H)4", LEFT | RIGHT | FRONT | BACK, 1},

    {"*Pipe?(Liquid)Corner", LEFT | BACK, 1},
    {"*TJunction", LEFT | FRONT | BACK, 1},
    {"*@(CrossJunction3|InsulatedPipeLiquidCrossJunction)", LEFT | UP | BACK, 1},
    {"*CrossJunction4", LEFT | FRONT | UP | DOWN, 1},
    {"*@(CrossJunction|HydroponicsTray)", LEFT | RIGHT | FRONT | BACK, 1},
    {"*@(PassiveVent?(Insulated)|PipeCowl)", DOWN, 1},
    {"*TankConnector*", FRONT, 1},
    {"*", ANY_END, 1},
};
// clang-format on

const Layout *layout_for(const char *prefab) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(layouts) && fnmatch(layouts[row].pattern, prefab, FNM_EXTMATCH) != 0) row++;
    return &layouts[row];
}

const Shape *shape_for(const char *prefab) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(shapes) && fnmatch(shapes[row].pattern, prefab, FNM_EXTMATCH) != 0) row++;
    return &shapes[row];
}

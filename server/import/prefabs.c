#include "server/import/prefabs.h"

#include "server/import/save.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define FILTER_PREFIX "ItemGasFilter"

// clang-format off
static const Plumbing
    none = {.kind = PLUMBING_NONE},
    piece = {.kind = PLUMBING_PIECE},
    nearby = {.kind = PLUMBING_NEARBY},
    unknown = {.kind = PLUMBING_UNKNOWN},
    in_at_front = {PLUMBING_SOCKETS, 2, {{PORT_INPUT, {0, 0, 1}, {0, 0, 1}}, {PORT_OUTPUT, {0, 0, -1}, {0, 0, -1}}}},
    in_at_back = {PLUMBING_SOCKETS, 2, {{PORT_INPUT, {0, 0, -1}, {0, 0, -1}}, {PORT_OUTPUT, {0, 0, 1}, {0, 0, 1}}}},
    mixer = {PLUMBING_SOCKETS, 3, {{PORT_INPUT, {0, 0, 1}, {0, 0, 1}}, {PORT_INPUT2, {1, 0, 0}, {1, 0, 0}},
                                   {PORT_OUTPUT, {0, 0, -1}, {0, 0, -1}}}},
    filtration = {PLUMBING_SOCKETS, 3, {{PORT_INPUT, {-1, 0, 0}, {-1, 0, 0}}, {PORT_OUTPUT, {2, 0, 0}, {1, 0, 0}},
                                        {PORT_OUTPUT2, {1, 0, 1}, {0, 0, 1}}}},
    below = {PLUMBING_SOCKETS, 1, {{PORT_OWN, {0, -1, 0}, {0, -1, 0}}}},
    tank_front = {PLUMBING_SOCKETS, 1, {{PORT_OWN, {0, 0, 2}, {0, 0, 1}}}},
    tank_foot = {PLUMBING_SOCKETS, 1, {{PORT_OWN, {0, -2, 2}, {0, 0, 1}}}},
    on_pipe = {PLUMBING_SOCKETS, 1, {{PORT_OWN, {0, 0, 0}, {0, 0, 0}}}};

#define CHECKED(name, family, kind, state) {name, FAMILY_##family, THING_##kind, state, true, 0, 0, &none}
#define LIKELY(name, family, kind, state)  {name, FAMILY_##family, THING_##kind, state, false, 0, 0, &none}
#define GATE(name, cells)                  {name, FAMILY_DOOR, THING_AIRLOCK, 1, false, cells, 0, &none}
#define DEVICE(name, kind, plumbing)       {name, FAMILY_DEVICE, THING_##kind, 0, false, 0, 0, &(plumbing)}
#define NEARBY(name, family, kind, steps)  {name, FAMILY_##family, THING_##kind, 0, false, steps, 0, &nearby}
#define VENT(name, litres)                 {name, FAMILY_DEVICE, THING_PASSIVE_VENT, 0, false, 0, litres, &piece}
#define LONG_PIPE(name, steps)             {name, FAMILY_PIPE, THING_NONE, 0, false, steps, 0, &none}
#define OTHER(name, family)                {name, FAMILY_##family, THING_NONE, 0, false, 0, 0, &none}

const Prefab unknown_door = LIKELY("", DOOR, DOOR, 1), burst_pipe = VENT("", 10);

static const Prefab prefabs[] = {
    OTHER(FILTER_PREFIX "*", FILTER),
    OTHER("Item*", IGNORED),
    NEARBY("DynamicGasCanister*", PORTABLE_TANK, TANK, 2),
    NEARBY("DynamicGasTank*", PORTABLE_TANK, TANK, 2),
    NEARBY("Dynamic*LiquidCanister*", PORTABLE_TANK, TANK, 2),

    VENT("*PassiveVent", 100),
    VENT("*PassiveVentInsulated", 100),
    VENT("*Cowl*", 10),
    VENT("StructureFloorDrain", 20),
    OTHER("*WallVent", WALL_VENT),
    LONG_PIPE("*Pipe*Straight3", 3),
    LONG_PIPE("*Pipe*Straight5", 5),
    LONG_PIPE("*Pipe*Straight10", 10),
    LONG_PIPE("*InLineTank*1x2", 2),
    LONG_PIPE("*InLineTank*1x3", 3),

    DEVICE("StructureActiveVent", ACTIVE_VENT, below),
    NEARBY("*ActiveVent*", DEVICE, ACTIVE_VENT, 1),
    NEARBY("*PoweredVent*", DEVICE, ACTIVE_VENT, 4),
    DEVICE("StructureVolumePump", VOLUME_PUMP, in_at_front),
    DEVICE("StructureLiquidVolumePump", VOLUME_PUMP, in_at_front),
    DEVICE("StructurePressureRegulator", PRESSURE_REGULATOR, in_at_front),
    DEVICE("StructureBackPressureRegulator", BACK_PRESSURE_REGULATOR, in_at_front),
    DEVICE("StructureValve", VALVE, in_at_front),
    DEVICE("StructureLiquidValve", VALVE, in_at_front),
    DEVICE("StructureDigitalValve", DIGITAL_VALVE, in_at_front),
    DEVICE("StructureLiquidDigitalValve", DIGITAL_VALVE, in_at_front),
    DEVICE("StructurePipeOneWayValve", ONE_WAY_VALVE, in_at_back),
    DEVICE("StructurePipeOneWayValveLever", ONE_WAY_VALVE, in_at_front),
    DEVICE("StructureGasMixer", GAS_MIXER, mixer),
    DEVICE("StructureFiltration", FILTRATION, filtration),
    // Copies that mods mirror or resize. The game's own turbo and liquid kinds follow other rules.
    OTHER("*Turbo*", IGNORED),
    OTHER("*Liquid*Regulator*", IGNORED),
    OTHER("*Filtration*Liquid*", IGNORED),
    DEVICE("*VolumePump*", VOLUME_PUMP, unknown),
    DEVICE("*BackPressureRegulator*", BACK_PRESSURE_REGULATOR, unknown),
    DEVICE("*PressureRegulator*", PRESSURE_REGULATOR, unknown),
    DEVICE("*GasMixer*", GAS_MIXER, unknown),
    DEVICE("StructureFiltration*", FILTRATION, unknown),

    DEVICE("StructureTankSmall", TANK, tank_foot),
    DEVICE("StructureTankSmallInsulated", TANK, tank_front),
    DEVICE("StructureLiquidTankSmallInsulated", TANK, tank_front),
    NEARBY("*TankSmall*", DEVICE, TANK, 3),
    NEARBY("*CapsuleTank*", DEVICE, TANK, 4),
    NEARBY("*TankBig*", DEVICE, TANK, 5),

    DEVICE("*PipeAnalysizer", PIPE_ANALYZER, on_pipe),
    DEVICE("*PipeAnalyzer", PIPE_ANALYZER, on_pipe),
    DEVICE("*GasSensor", GAS_SENSOR, none),
    DEVICE("StructureWallHeater", WALL_HEATER, none),
    DEVICE("*CircuitHousing*", IC_HOUSING, none),
    DEVICE("StructureLogicButton", BUTTON, none),
    DEVICE("StructureLogicSwitch*", LEVER, none),
    DEVICE("StructureLogicMemory", MEMORY, none),
    DEVICE("StructureConsoleLED*", DISPLAY, none),
    DEVICE("StructureDiode", LED, none),
    DEVICE("StructureFlashingLight", FLASHING_LIGHT, none),
    DEVICE("StructureWallLight", LIGHT, none),
    DEVICE("StructureLightLong*", LIGHT, none),
    DEVICE("StructureLightRound*", LIGHT, none),
    DEVICE("StructureGrowLight", LIGHT, none),

    OTHER("*WallLightBattery", IGNORED),
    OTHER("*WallCooler*", IGNORED),
    OTHER("*WallHeater*", IGNORED),
    OTHER("*WallMount*", IGNORED),
    OTHER("*Chute*", IGNORED),
    OTHER("*Cable*", IGNORED),
    OTHER("*Pipe*", IGNORED),
    OTHER("*PictureFrame*", IGNORED),
    OTHER("*ShutterCon*", IGNORED),
    OTHER("StructureWindowShutter", IGNORED),
    OTHER("*RollCover*", IGNORED),
    OTHER("*UmbilicalDoor*", IGNORED),
    OTHER("*Grating*", GRATING),
    OTHER("*Railing*", GRATING),

    CHECKED("StructureFrame", FRAME, FRAME, 2),
    CHECKED("StructureFrameIron", FRAME, FRAME, 2),
    LIKELY("*Frame*", FRAME, FRAME, 1),

    CHECKED("StructureCompositeWindow", PANEL, WINDOW, 2),
    CHECKED("StructureCompositeWindowIron", PANEL, WINDOW, 2),
    CHECKED("StructureCompositeWall", PANEL, WALL, 1),
    CHECKED("StructureCompositeWall0[234]", PANEL, WALL, 1),
    CHECKED("StructureWallIron", PANEL, WALL, 1),
    CHECKED("StructureWallIron0[234]", PANEL, WALL, 1),
    CHECKED("StructureWallFlat", PANEL, WALL, 1),
    CHECKED("StructureWallLargePanel", PANEL, WALL, 1),
    CHECKED("StructureWallPaddingThin", PANEL, WALL, 1),
    LIKELY("*Window*", PANEL, WINDOW, 2),
    LIKELY("*Wall*", PANEL, WALL, 1), // arch, geometry, padded, plating, reinforced, small panels and hatch

    CHECKED("StructureCompositeDoor", DOOR, DOOR, 2),
    CHECKED("StructureGlassDoor", DOOR, GLASS_DOOR, 2),
    CHECKED("StructureManualHatch", DOOR, DOOR, 1),
    LIKELY("*ForceField*", DOOR, FORCE_FIELD_DOOR, 0),
    GATE("StructureAirlockWide", 1),
    GATE("StructureAirlockGate", 2),
    GATE("*MediumHang[ae]r*", 3),
    GATE("*Hang[ae]r*", 4),
    LIKELY("StructureAirlock*", DOOR, AIRLOCK, 1),
    LIKELY("*BlastDoor*", DOOR, BLAST_DOOR, 1),
    LIKELY("*DoorGlass*", DOOR, GLASS_DOOR, 1),
    LIKELY("*Door*", DOOR, DOOR, 1), // interior doors, the robot arm's
    LIKELY("*Hatch*", DOOR, DOOR, 1),

    OTHER("*", UNKNOWN),
};
// clang-format on

const Prefab *prefab_find(const char *name) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(prefabs) && fnmatch(prefabs[row].pattern, name, 0) != 0) row++;
    return &prefabs[row];
}

SpeciesSet filter_species(const char *prefab_name) {
    // A size follows the gas, so take the longest start that names one.
    char gas[32];
    snprintf(gas, sizeof gas, "%s", prefab_name + strlen(FILTER_PREFIX));
    for (size_t length = strlen(gas); length; gas[--length] = '\0') {
        Species species;
        if (saved_species(gas, &species)) return 1U << (species == SPECIES_WATER ? SPECIES_STEAM : species);
    }
    return 0;
}

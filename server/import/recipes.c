#include "server/import/recipes.h"

#include <fnmatch.h>

// clang-format off
#define ROW(name, its_family, type, ...) {.pattern = (name), FAMILY_##its_family, THING_##type, __VA_ARGS__}
#define CHECKED(name, family, type, state) ROW(name, family, type, state, .is_checked = true)
#define LIKELY(name, family, type, state)  ROW(name, family, type, state)
#define REINFORCED(name, type, state)      ROW(name, PANEL, type, state, .max_pressure_kpa = 1000)
#define GATE(name, cells)                  ROW(name, DOOR, AIRLOCK, 0, .reach = (cells))
#define DEVICE(name, type)                 ROW(name, DEVICE, type, 0)
#define OTHER(name, family)                ROW(name, family, NONE, 0)

const Recipe unknown_door = LIKELY("", DOOR, DOOR, 1);

static const Recipe recipes[] = {
    OTHER("ItemGasFilter*", FILTER),
    OTHER("Item*", IGNORED),

    // Copies that mods mirror or resize. Turbo and liquid kinds follow other rules.
    OTHER("*Turbo*", IGNORED),
    OTHER("*Liquid*Regulator*", IGNORED),
    OTHER("*Filtration*Liquid*", IGNORED),
    DEVICE("*PassiveVent*", PASSIVE_VENT),
    DEVICE("*Cowl*", PASSIVE_VENT),
    DEVICE("*ActiveVent*", ACTIVE_VENT),
    DEVICE("*VolumePump*", VOLUME_PUMP),
    DEVICE("*BackPressureRegulator*", BACK_PRESSURE_REGULATOR),
    DEVICE("*PressureRegulator*", PRESSURE_REGULATOR),
    DEVICE("*DigitalValve*", DIGITAL_VALVE),
    DEVICE("*GasMixer*", GAS_MIXER),
    DEVICE("StructureFiltration*", FILTRATION),
    DEVICE("*TankSmall*", TANK),
    DEVICE("*TankBig*", TANK),
    DEVICE("*PipeAnaly*", PIPE_ANALYZER),
    DEVICE("*GasSensor*", GAS_SENSOR),
    DEVICE("*CircuitHousing*", IC_HOUSING),

    OTHER("*WallLight*", IGNORED),
    OTHER("*WallVent", IGNORED),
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
    REINFORCED("*Reinforced*Window*", WINDOW, 2),
    REINFORCED("*Reinforced*Wall*", WALL, 1),
    LIKELY("*Window*", PANEL, WINDOW, 2),
    LIKELY("*Wall*", PANEL, WALL, 1), // arch, geometry, padded, plating, small panels and hatch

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

const Recipe *recipe_for(const char *name) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(recipes) && fnmatch(recipes[row].pattern, name, 0) != 0) row++;
    return &recipes[row];
}

// The table spells fields by their bare names. One is Error, so this file cannot include the header of that type.
#include "common/prefabs/prefab_table.h"

enum {
#define FIELD(name, number, reading, port) name = (number),
#include "common/fields/fields.def"
#undef FIELD
};

enum { OWN = 1, INPUT = 2, INPUT2 = 4, OUTPUT = 8, OUTPUT2 = 16 };

// clang-format off
#define IS(its_flags) .flags = (its_flags)
#define W(watts) .draw_w = (watts)
#define L(litres) .volume_l = (litres)
#define THERMAL(convected, radiated, sunlit) .convection = (convected), .radiation = (radiated), .solar = (sunlit)
#define GAS(endings) .readings = (endings)
#define RW(...) .writable = (const uint16_t[]){__VA_ARGS__, None}
#define RO(...) .read_only = (const uint16_t[]){__VA_ARGS__, None}
#define SLOTS(...) .slots = {__VA_ARGS__}
#define S(name) SLOT_FIELD_BIT(name)
#define SLOT_RW(fields) .slots_writable = (fields)
#define SLOT_RO(fields) .slots_read_only = (fields)
// clang-format on

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
const PrefabInfo prefab_table[] = {
#include "common/prefabs/prefabs.def"
};

const uint32_t prefab_count = sizeof prefab_table / sizeof prefab_table[0];

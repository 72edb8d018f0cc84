#include "common/things/prefab_fields.h"

#include "common/things/logic.h"
#include "common/things/reagents.h"
#include "common/things/write_notices.h"

#define USUAL_MOST_SETTING 100.0

// In the game, a machine on a pipe has these two for its Setting, whether or not that does anything.
static double unwritten_value(const World *world, const Thing *thing, Field field) {
    if (field == FIELD_Power) return 1; // its type works without any
    if (field == FIELD_On) return thing->on;
    if (field == FIELD_StackSize) return prefab_memory_size(thing->prefab_info);
    if (field == FIELD_Volume) return thing->prefab_info->volume_l;
    if (thing->type->traits & TRAIT(STAND_IN)) return 0;
    double setting = 0;
    if (field == FIELD_Ratio && thing_read(world, thing, FIELD_Setting, &setting)) return setting / USUAL_MOST_SETTING;
    return field == FIELD_Maximum ? USUAL_MOST_SETTING : 0;
}

static double read_held(const World *world, const Thing *thing, Field field) {
    const FieldValue *held = holdings_field(thing->holdings, field);
    return held ? held->value : unwritten_value(world, thing, field);
}

static void write_held(World *world, Thing *thing, Field field, double value) {
    (void)world;
    holdings_put_field(&thing->holdings, field, value);
}

static double read_total_reagents(const World *world, const Thing *thing, Field field) {
    (void)world;
    (void)field;
    return reagent_amount(thing, 0, REAGENT_TOTAL_CONTENTS);
}

#define HELD(...) COMPUTED_FIELD(None, read_held, .write = write_held, __VA_ARGS__)
static const Member a_switch = HELD(.access = WRITE_WHOLE, .most = 1);
static const Member a_whole = HELD(.access = WRITE_WHOLE, .least = INT32_MIN, .most = INT32_MAX);
static const Member a_number = HELD(.access = WRITE_REAL, .least = -INFINITY, .most = INFINITY);
static const Member read_only = HELD(.access = READ_ONLY);
static const Member total_reagents = COMPUTED_FIELD(Reagents, read_total_reagents);

const Member *prefab_field_rule(const PrefabInfo *prefab, Field field) {
    if (!prefab || !prefab_has_field(prefab, field)) return NULL;
    if (field == FIELD_Reagents) return &total_reagents;
    if (!prefab_can_write(prefab, field)) return &read_only;
    if (field == FIELD_On || field == FIELD_Open || field == FIELD_Lock) return &a_switch;
    return field == FIELD_Mode || field == FIELD_Color || field == FIELD_Activate ? &a_whole : &a_number;
}

bool is_held_for_prefab(const Member *rule) { return rule->write == write_held; }

void notice_if_never_set(World *world, const Thing *thing, const Member *rule, Field field) {
    static const char code[] = "field_not_simulated";
    if (rule != &read_only || thing->type->traits & TRAIT(STAND_IN) || holdings_field(thing->holdings, field)) return;
    double setting = 0;
    const bool is_worked_out =
        field == FIELD_On || (field == FIELD_Ratio && thing_read(world, thing, FIELD_Setting, &setting));
    if (is_worked_out || !write_notice_is_new(world, code, thing)) return;
    Text device = {0};
    append_thing(world, thing, &device);
    chip_notice_add(world, code, "%s of %s is not simulated, and reads 0 until `logic` or `set` gives it a value",
                    field_table[field].name, device.items);
    list_free(&device);
}

// A saved value becomes the field that saved_tags.def gives it, unless a row below says otherwise. A row serves every
// type that has its field or its key, so nothing here names a type.
#include "server/import/saved_keys.h"

#include "common/things/logic.h"
#include "common/things/readings.h"

#include <math.h>
#include <string.h>

#define AIRLOCK_BOARDS "Circuitboard?(Adv)AirlockControl"

typedef struct {
    double scale, offset;
} Conversion;

// clang-format off
#define AS_IS          {1, 0}
#define OF_A_TURN      {360, 0}
#define OF_PANEL_TILT  {150, 15}

static const struct {
    const char *only_with; // a member of the type
    SavedTag tag;
    Field field;
    Conversion conversion;
} field_rows[] = {
    {"SettingOutput", SAVED_OutputSetting,    FIELD_SettingOutput, AS_IS},
    {"horizontal",    SAVED_Horizontal,       FIELD_None,          AS_IS},
    {"horizontal",    SAVED_Vertical,         FIELD_None,          AS_IS},
    {"horizontal",    SAVED_TargetHorizontal, FIELD_Horizontal,    OF_A_TURN},
    {"horizontal",    SAVED_TargetVertical,   FIELD_Vertical,      OF_PANEL_TILT},
};

typedef enum { A_NUMBER, ANY_NUMBER, A_DEVICE, ALL_DEVICES, THREE_INPUTS, A_FIELD, A_METHOD } KeyForm;

typedef struct {
    const char *key;
    SavedTag tag;
    KeyForm form;
    Conversion conversion;
    const char *item; // the prefabs in its slots that hold the value; NULL for the thing itself
} KeyRow;

#define OWN(key, tag, form, conversion) {key, SAVED_##tag, form, conversion, NULL}
#define BOARD(key, tag, form)           {key, SAVED_##tag, form, AS_IS, AIRLOCK_BOARDS}
#define FUEL(key, tag)                  {key, SAVED_##tag, A_NUMBER, AS_IS, "Item*"}

// Where two rows have one key, the first that the save has counts.
static const KeyRow key_rows[] = {
    OWN("charge",       PowerStored,       A_NUMBER,     AS_IS),
    OWN("horizontal",   Horizontal,        A_NUMBER,     OF_A_TURN),
    OWN("vertical",     Vertical,          A_NUMBER,     OF_PANEL_TILT),
    OWN("setting",      Setting,           ANY_NUMBER,   AS_IS),
    OWN("last_setting", LastSetting,       ANY_NUMBER,   AS_IS),
    OWN("from",         CurrentDeviceId,   A_DEVICE,     AS_IS),
    OWN("from",         CurrentInputId,    A_DEVICE,     AS_IS),
    OWN("to",           CurrentOutputId,   A_DEVICE,     AS_IS),
    OWN("from_prefab",  CurrentOutputHash, A_NUMBER,     AS_IS),
    OWN("to_prefab",    CurrentOutputHash, A_NUMBER,     AS_IS),
    OWN("field",        LogicType,         A_FIELD,      AS_IS),
    OWN("field",        InputIndex,        A_FIELD,      AS_IS),
    OWN("method",       BatchMethod,       A_METHOD,     AS_IS),
    OWN("inputs",       Input1,            THREE_INPUTS, AS_IS),
    FUEL("smelted",     QuantitySmelted),
    BOARD("links",             LinkedDeviceReferences, ALL_DEVICES),
    BOARD("state",             Flag,                   A_NUMBER),
    BOARD("pressure_internal", PressureInternal,       A_NUMBER),
    BOARD("pressure_external", PressureExternal,       A_NUMBER),
};
// clang-format on

static double converted(double number, Conversion conversion) { return number * conversion.scale + conversion.offset; }

// Fields

static FieldValue field_of(const ThingType *type, const SavedValue *saved) {
    for (size_t i = 0; i < COUNT_OF(field_rows); i++)
        if (field_rows[i].tag == saved->tag && type_find_member(type, field_rows[i].only_with))
            return (FieldValue){field_rows[i].field, converted(saved->number, field_rows[i].conversion)};
    return (FieldValue){saved_tag_field(saved->tag), saved->number};
}

// The game saves a Setting for every device with a pipe, whether or not it has a use for one.
static bool is_worth_writing(const Piece *piece, FieldValue saved) {
    const Member *member = type_find_field(type_of(piece), saved.field);
    const bool is_default = saved.value == 0 && (!member || member->initial == 0);
    if (piece->kind == THING_GENERIC) return true; // it has only the fields that it is given
    switch (saved.field) {
    case FIELD_On:
    case FIELD_PressureInternal: return true;
    // Loading a save resets the one limit of a powered vent.
    case FIELD_PressureExternal: return type_find_field(type_of(piece), FIELD_PressureInternal) != NULL;
    case FIELD_Open: return !is_default || piece_has_trait(piece, TRAIT(DOOR));
    case FIELD_Mode: return !is_default || piece_has_trait(piece, TRAIT(VENT));
    case FIELD_Error:
    case FIELD_Activate: return !is_default && !is_simulated(piece); // a write would be a press, or a spark
    case FIELD_Setting: return !is_default && !piece_has_trait(piece, TRAIT(DOOR) | TRAIT(IGNORES_SETTING));
    default: return !is_default;
    }
}

// A stand-in goes on reading what it held when the game was saved.
static double frozen_reading(const Base *base, const Piece *stand_in, Field field) {
    const uint32_t atmosphere = base->origins[stand_in->origin].atmosphere;
    if (atmosphere == NO_ID || field_table[field].port != PORT_OWN) return 0;
    const SavedAtmosphere *saved = &base->save.atmospheres.items[atmosphere];
    const Gas gases = gases_of(base, atmosphere);
    Sample sample = {.gas = saved->gas, .total_moles = gas_total_moles(&saved->gas)};
    if (sample.total_moles > 0) sample.temperature_k = kept_temperature_k(saved);
    sample.pressure_kpa = gas_total_moles(&gases) * GAS_CONSTANT * sample.temperature_k / CELL_VOLUME_L;
    return sample_reading(&sample, (Reading)field_table[field].reading);
}

static void put_field(const Base *base, const Piece *piece, FieldValue value, Collection *logic) {
    if (value.field == FIELD_None || !isfinite(value.value) || !is_worth_writing(piece, value)) return;
    const char *name = field_table[value.field].name;
    if (value_member(&logic->value, name) ||
        !type_check_set(type_of(piece), prefab_info_of(base, piece), value.field, NULL))
        return;
    collection_put_number(logic, name, value.value);
}

void put_logic(const Base *base, const Piece *piece, Collection *thing) {
    const SavedThing *saved = saved_of(base, piece);
    Collection logic = map_in(thing->arena);
    for (uint32_t i = 0; i < saved->value_count; i++)
        put_field(base, piece, field_of(type_of(piece), &saved->values[i]), &logic);
    for (Field field = 1; piece->fields && field < (Field)LOGIC_TYPE_COUNT; field++)
        if (field_set_has(piece->fields, field))
            put_field(base, piece, (FieldValue){field, frozen_reading(base, piece, field)}, &logic);
    collection_put_filled(thing, "logic", &logic);
}

// Keys. Each of these gives nil for a value that the key cannot take.

static Value value_in_range(const Member *member, double number) {
    if (!isfinite(number)) return (Value){0};
    const double kept = fmin(fmax(number, member->least), member->most);
    return value_of_number(member->storage == STORED_AS_INT32 ? trunc(kept) : kept);
}

Value value_of_any_number(double number) {
    return isfinite(number) ? value_of_number(number)
                            : value_of_text(isnan(number) ? "nan"
                                            : number > 0  ? "inf"
                                                          : "-inf");
}

static Value name_of_device(const Base *base, const Member *member, double id) {
    const Piece *device = piece_with_id(base, id);
    const bool is_accepted = device && device->name && (!member->accepts || member->accepts(type_of(device)));
    return is_accepted ? value_of_text(device->name) : (Value){0};
}

static Value names_of_devices(const Base *base, const Member *member, const SavedThing *thing, SavedTag tag,
                              Arena *arena) {
    Collection names = list_in(arena);
    FOR_EACH_SAVED(id, thing, tag) {
        const Value name = name_of_device(base, member, id->number);
        if (name.kind != VALUE_NIL && names.value.count < member->most) collection_add(&names, name);
    }
    return names.value.count ? names.value : (Value){0};
}

static Value names_of_inputs(const Base *base, const Member *member, const SavedThing *thing, Arena *arena) {
    Collection names = list_in(arena);
    for (SavedTag tag = SAVED_Input1; tag <= SAVED_Input3 && names.value.count < member->most; tag++)
        collection_add(&names, name_of_device(base, member, saved_number(thing, tag, 0)));
    return names.value;
}

static Value name_of_field(const SavedValue *saved) {
    Field field = saved->number >= 1 && saved->number < LOGIC_TYPE_COUNT ? (Field)saved->number : FIELD_None;
    if (saved->text && !field_find(saved->text, &field, NULL)) return (Value){0};
    const bool is_known = field != FIELD_None && (int)field < LOGIC_TYPE_COUNT && field_table[field].name;
    return is_known ? value_of_text(field_table[field].name) : (Value){0};
}

static Value name_of_method(const SavedValue *saved) {
    static const char *const methods[] = {"Average", "Sum", "Minimum", "Maximum"};
    for (int i = 0; saved->text && i < (int)COUNT_OF(methods); i++)
        if (!strcmp(saved->text, methods[i]) || (saved->text[0] == '0' + i && !saved->text[1]))
            return value_of_text(methods[i]);
    return (Value){0};
}

// A writer that has been given another input has yet to write from it.
static bool is_outdated(const SavedThing *thing, SavedTag tag) {
    const double input = saved_number(thing, SAVED_CurrentInputId, 0);
    return tag == SAVED_LastSetting && saved_number(thing, SAVED_LastInputId, input) != input;
}

static Value value_for_row(const Base *base, const KeyRow *row, const Member *member, const SavedThing *thing,
                           Arena *arena) {
    const SavedValue *saved = thing ? saved_next(thing, row->tag, NULL) : NULL;
    if (!saved || is_outdated(thing, row->tag)) return (Value){0};
    switch (row->form) {
    case A_NUMBER: return value_in_range(member, converted(saved->number, row->conversion));
    case ANY_NUMBER: return value_of_any_number(saved->number);
    case A_DEVICE: return name_of_device(base, member, saved->number);
    case ALL_DEVICES: return names_of_devices(base, member, thing, row->tag, arena);
    case THREE_INPUTS: return names_of_inputs(base, member, thing, arena);
    case A_FIELD: return name_of_field(saved);
    default: return name_of_method(saved);
    }
}

// A board names its master's board, where a console names its master's console.
static void put_board(const Base *base, const Member *master, const SavedThing *board, Collection *thing) {
    collection_put_text(thing, "board", strstr(prefab_name_of(base, board), "Adv") ? "advanced_airlock" : "airlock");
    const double id = saved_number(board, SAVED_MasterMotherboard, 0);
    const uint32_t origin = is_reference_id(id) ? id_map_get(&base->origins_by_id, (uint64_t)id) : NO_ID;
    if (origin == NO_ID) return;
    const Value name = name_of_device(base, master, (double)base->save.things.items[origin].parent);
    if (name.kind != VALUE_NIL) collection_put(thing, "master", name);
}

void put_own_keys(const Base *base, const Piece *piece, Collection *thing) {
    const Member *master = type_find_member(type_of(piece), "master");
    const SavedThing *board = master ? child_like(base, piece, AIRLOCK_BOARDS) : NULL;
    if (board) put_board(base, master, board, thing);
    FOR_EACH_MEMBER (member, type_of(piece)->members) {
        for (const KeyRow *row = key_rows; member->is_key && row < key_rows + COUNT_OF(key_rows); row++) {
            if (strcmp(row->key, member->name) != 0) continue;
            const SavedThing *holder = row->item ? child_like(base, piece, row->item) : saved_of(base, piece);
            const Value value = value_for_row(base, row, member, holder, thing->arena);
            if (value.kind == VALUE_NIL) continue;
            collection_put(thing, row->key, value);
            break;
        }
    }
}

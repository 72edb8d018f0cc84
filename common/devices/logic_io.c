// The logic units that read a field of other devices, or write one.
#include "common/devices/logic_unit.h"
#include "common/ic10/batches.h"
#include "common/ic10/chip_caches.h"

#include <ctype.h>

typedef struct {
    LogicUnit unit;
    ThingRef from, to;
    double last_setting; // a writer's; NaN until it has written
    double force_write;
    int32_t prefab_hash, field, method;
} LogicIo;

static LogicIo *state_of(const Thing *unit) { return THING_STATE(LogicIo, unit); }

// Walks the devices of the unit's prefab on all of its data networks, each once.
typedef struct {
    int port; // the next to search
    Matches matches;
} Batch;

#define NEW_BATCH ((Batch){.matches.at = NO_ID})

static bool is_on_earlier_port(const Thing *unit, const Thing *device, int port) {
    for (int earlier = 0; earlier < port; earlier++)
        if (thing_is_on_data(device, thing_data_cable(unit, earlier))) return true;
    return false;
}

static Thing *batch_next(World *world, const Thing *unit, Batch *batch) {
    for (;;) {
        Thing *device = matches_take(world, &batch->matches);
        if (device && !is_on_earlier_port(unit, device, batch->port - 1)) return device;
        if (device) continue;
        if (batch->port == MAX_DATA_PORTS || thing_data_cable(unit, batch->port) == NO_ID) return NULL;
        batch->matches = matches_find(world, thing_data_cable(unit, batch->port), state_of(unit)->prefab_hash, NULL);
        batch->port++;
    }
}

static bool read_one(World *world, Thing *unit, double *value) {
    return logic_unit_read(world, unit, state_of(unit)->from, (Field)state_of(unit)->field, value);
}

static bool read_batch(World *world, Thing *unit, double *value) {
    BatchTotals totals = NO_BATCH_TOTALS;
    Batch batch = NEW_BATCH;
    for (Thing *device = batch_next(world, unit, &batch); device; device = batch_next(world, unit, &batch)) {
        if (!thing_read(world, device, (Field)state_of(unit)->field, value)) return false;
        batch_totals_add(&totals, *value);
    }
    *value = batch_result(&totals, state_of(unit)->method);
    return totals.count > 0;
}

// Whether a writer has something new to write, which it then counts as written.
static bool take_news(World *world, Thing *unit, double value) {
    if (state_of(unit)->force_write == 0 && logic_values_are_equal(value, state_of(unit)->last_setting)) return false;
    state_of(unit)->force_write = 0;
    state_of(unit)->last_setting = isnan(value) ? NAN : value;
    thing_changed(world, unit);
    return true;
}

static bool write_one(World *world, Thing *unit, double *value) {
    const Field field = (Field)state_of(unit)->field;
    Thing *device = logic_unit_reach(world, unit, state_of(unit)->to);
    if (!device || !thing_can_write(device, field)) return false;
    if (!logic_unit_read(world, unit, state_of(unit)->from, FIELD_Setting, value)) return false;
    if (take_news(world, unit, *value)) thing_write(world, device, field, *value);
    return true;
}

static bool write_batch(World *world, Thing *unit, double *value) {
    const Field field = (Field)state_of(unit)->field;
    Batch batch = NEW_BATCH;
    Thing *device = batch_next(world, unit, &batch);
    if (!device || !thing_can_write(device, field)) return false;
    if (!logic_unit_read(world, unit, state_of(unit)->from, FIELD_Setting, value)) return false;
    if (!take_news(world, unit, *value)) return true;
    for (; device; device = batch_next(world, unit, &batch)) thing_write(world, device, field, *value);
    return true;
}

static void act(World *world, Thing *unit, bool (*work)(World *world, Thing *unit, double *value)) {
    if (!thing_is_running(unit)) return;
    double value = 0;
    if (work(world, unit, &value))
        logic_unit_succeed(world, unit, value);
    else
        logic_unit_fail(world, unit);
}

// Keys

static bool is_word(const Value *value) { return value->kind == VALUE_STRING && isalpha((uint8_t)value->string[0]); }

// Ends the reading of a key that is a word, which stands for `number`, or else the number itself.
static bool keep_word_or_number(const KeyReading *reading, const Member *member, const Value *value, int64_t number) {
    if (!is_word(value) &&
        !read_whole(value, member->name, (int64_t)member->least, (int64_t)member->most, &number, reading->error))
        return false;
    if (reading->thing) member_set_number(reading->thing, member, (double)number);
    return true;
}

static bool read_field_key(const KeyReading *reading, const Member *member, const Value *value) {
    Field field = FIELD_None;
    // A YAML 1.1 tool reads On as a boolean, and writes it back so.
    const bool is_on = value_is_word(value, "true");
    if (is_word(value) && !field_find(is_on ? "On" : value->string, &field, reading->error))
        return error_locate(reading->error, value);
    if ((int)field >= LOGIC_TYPE_COUNT)
        return wrong_value(reading->error, value, member->name, "one of the game's fields, such as Pressure");
    return keep_word_or_number(reading, member, value, field);
}

static bool read_prefab_key(const KeyReading *reading, const Member *member, const Value *value) {
    return keep_word_or_number(reading, member, value, is_word(value) ? game_hash(value->string) : 0);
}

static bool read_method_key(const KeyReading *reading, const Member *member, const Value *value) {
    static const char *const words[] = {"Average", "Sum", "Minimum", "Maximum"};
    size_t method = 0;
    while (method < COUNT_OF(words) && !value_is_word(value, words[method])) method++;
    if (is_word(value) && method == COUNT_OF(words))
        return wrong_value(reading->error, value, member->name, "Average, Sum, Minimum or Maximum");
    return keep_word_or_number(reading, member, value, (int64_t)method);
}

static const MemberHooks field_hooks = {.read_key = read_field_key};
static const MemberHooks prefab_hooks = {.read_key = read_prefab_key};
static const MemberHooks method_hooks = {.read_key = read_method_key};

#define DEVICE_KEY(member) KEY_MEMBER(#member, LogicIo, member, .accepts = type_is_device)
#define PREFAB_KEY(key)                                                                                                \
    KEY_MEMBER(key, LogicIo, prefab_hash, .least = INT32_MIN, .most = INT32_MAX, .hooks = &prefab_hooks)
#define METHOD_KEY KEY_MEMBER("method", LogicIo, method, .most = BATCH_MAXIMUM, .hooks = &method_hooks)
#define WRITER_MEMBERS                                                                                                 \
    DEVICE_KEY(from), ANY_NUMBER_KEY("last_setting", LogicIo, last_setting, .initial = NAN),                           \
        WRITABLE_FIELD(ForceWrite, LogicIo, force_write, 0, 1)

#define LOGIC_IO(name, prefab_name, work, ...)                                                                         \
    static void name##_act(World *world, Thing *unit) { act(world, unit, work); }                                      \
    static const Member name##_members[] = {                                                                           \
        LOGIC_UNIT_MEMBERS,                                                                                            \
        __VA_ARGS__,                                                                                                   \
        KEY_MEMBER("field", LogicIo, field, .most = LOGIC_TYPE_COUNT - 1, .hooks = &field_hooks),                      \
        {0},                                                                                                           \
    };                                                                                                                 \
    const ThingType name##_type = {LOGIC_UNIT(#name, prefab_name), STATE(LogicIo, name##_members), .act = name##_act}

LOGIC_IO(logic_reader, "StructureLogicReader", read_one, DEVICE_KEY(from));
LOGIC_IO(logic_batch_reader, "StructureLogicBatchReader", read_batch, PREFAB_KEY("from_prefab"), METHOD_KEY);
LOGIC_IO(logic_writer, "StructureLogicWriter", write_one, WRITER_MEMBERS, DEVICE_KEY(to));
LOGIC_IO(logic_batch_writer, "StructureLogicBatchWriter", write_batch, WRITER_MEMBERS, PREFAB_KEY("to_prefab"));

// Chips often repeat a batch many times in a tick. A pass that changed nothing is remembered, and stands for the next
// like it until anything in the world is marked as changed. Those are the marks that the hash rests on, so no device
// need know of this. A Debug build makes every pass all the same, and checks it against what was remembered.
#include "common/ic10/batches.h"

#include "common/ic10/chip_caches.h"
#include "common/ic10/execution.h"
#include "common/ic10/slot_access.h"
#include "common/things/logic.h"
#include "common/things/write_notices.h"

void batch_totals_add(BatchTotals *totals, double value) {
    totals->count++;
    totals->sum += value;
    // As in the game, a NaN replaces the running value, and the next sample replaces the NaN.
    if (!(totals->least <= value)) totals->least = value;
    if (!(totals->most >= value)) totals->most = value;
}

double batch_result(const BatchTotals *totals, int32_t method) {
    switch (method) {
    case BATCH_AVERAGE: return totals->sum / totals->count;
    case BATCH_SUM: return totals->sum;
    case BATCH_MINIMUM: return totals->least == INFINITY ? 0 : totals->least;
    case BATCH_MAXIMUM: return totals->most;
    case BATCH_COUNT: return totals->count;
    default: return 0;
    }
}

#ifdef ATMOS_CHECK_TICKS
static const bool checks_memos = true;
#else
static const bool checks_memos = false;
#endif

// One batch instruction, on a field.
typedef struct {
    Matches matches;
    Field field;
    bool is_named, writes;
    double written;
} Pass;

// Leaves out the mark that a chip's run gives its own housing, so a pass that meets a housing is never remembered.
static uint64_t edit_count(const World *world) { return world->changes.mark_count - world->things.chip_run_count; }

// A network and a first match stand for the whole chain of matches.
static uint64_t key_of(uint32_t cable, const Pass *pass) {
    enum { FIELD_BITS = 10, MATCH_BITS = 26, CABLE_BITS = 25 };
    _Static_assert(LOGIC_TYPE_COUNT <= 1 << FIELD_BITS, "a field must fit its bits");
    assert(pass->matches.at < 1 << MATCH_BITS && cable < 1 << CABLE_BITS);
    const uint64_t devices = (uint64_t)(cable + 1) << MATCH_BITS | pass->matches.at;
    return (devices << FIELD_BITS | pass->field) << 2 | (uint64_t)pass->is_named << 1 | pass->writes;
}

// Returns false if a device lacks the field. Clears the memo's key if another chip could not use it.
static bool visit_matches(World *world, Pass pass, BatchMemo *found) {
    while (pass.matches.at != NO_ID) {
        Thing *device = matches_take(world, &pass.matches);
        double value = 0;
        const bool has_field = pass.writes ? thing_write(world, device, pass.field, pass.written)
                                           : thing_read_for_chip(world, device, pass.field, &value);
        if (!has_field) return false;
        batch_totals_add(&found->totals, value);
        if (type_holds_chip(device->type)) found->key = 0;
        if (found->key && !pass.writes && value == 0 && thing_read_may_give_notice(device, pass.field)) found->key = 0;
    }
    return true;
}

static bool are_alike(double a, double b) { return is_same_number(a, b) || (isnan(a) && isnan(b)); }

static bool are_same_totals(const BatchTotals *a, const BatchTotals *b) {
    return a->count == b->count && are_alike(a->sum, b->sum) && are_alike(a->least, b->least) &&
           are_alike(a->most, b->most);
}

static bool make_pass(World *world, uint32_t cable, const Pass *pass, BatchTotals *totals) {
    *totals = NO_BATCH_TOTALS;
    if (pass->matches.at == NO_ID) return true;
    // It has the count from before the pass, so one that changes anything is out of date at once.
    BatchMemo found = {key_of(cable, pass), world->tick, edit_count(world), NO_BATCH_TOTALS, pass->written};
    BatchMemo *memo = batch_memo_slot(&world->things, found.key);
    const bool is_remembered = memo->key == found.key && memo->tick == found.tick &&
                               memo->edit_count == found.edit_count && is_same_number(memo->written, found.written);
    if (is_remembered && !checks_memos) {
        *totals = memo->totals;
        return true;
    }
    if (!visit_matches(world, *pass, &found)) return false;
    assert(!is_remembered || (are_same_totals(&memo->totals, &found.totals) && memo->edit_count == edit_count(world)));
    if (!world->things.forgets_batches) *memo = found;
    *totals = found.totals;
    return true;
}

// The last two numbers are the field, and the method or the value.
static Fault use_field(Execution *execution, Matches matches, bool is_named, const Arguments *arguments) {
    const double *numbers = arguments->numbers + arguments->count - 2;
    const bool writes = !arguments->result;
    const Pass pass = {matches, field_of_number(numbers[0]), is_named, writes, writes ? with_plain_nan(numbers[1]) : 0};
    BatchTotals totals;
    if (!make_pass(execution->world, execution->housing->cable, &pass, &totals)) return FAULT_IncorrectLogicType;
    execution->batch_visits += totals.count;
    if (!writes) *arguments->result = batch_result(&totals, to_int32(numbers[1]));
    return FAULT_None;
}

// The last three numbers are the slot, its field, and the method or the value.
static Fault use_slots(Execution *execution, Matches matches, const Arguments *arguments) {
    World *world = execution->world;
    const double *numbers = arguments->numbers + arguments->count - 3;
    BatchTotals totals = NO_BATCH_TOTALS;
    while (matches.at != NO_ID) {
        Thing *device = matches_take(world, &matches);
        double value = 0;
        const Fault fault = arguments->result ? chip_read_slot(world, device, numbers[0], numbers[1], &value)
                                              : chip_write_slot(world, device, numbers[0], numbers[1], numbers[2]);
        if (fault) return arguments->result ? FAULT_IncorrectLogicSlotType : fault;
        batch_totals_add(&totals, value);
    }
    execution->batch_visits += totals.count;
    if (arguments->result) *arguments->result = batch_result(&totals, to_int32(numbers[2]));
    return FAULT_None;
}

static void notice_no_match(const Execution *execution, int32_t prefab_hash, bool prefab_is_there) {
    static const char code[] = "empty_batch";
    if (!write_notice_is_new(execution->world, code, execution->housing)) return;
    const char *prefab = "that prefab";
    for (uint32_t i = 0; i < prefab_count; i++)
        if (game_hash(prefab_table[i].name) == prefab_hash) prefab = prefab_table[i].name;
    const TypeTable types = execution->world->types;
    for (ThingKind kind = THING_NONE + 1; kind < types.count; kind++)
        if (game_hash(types.rows[kind]->prefab) == prefab_hash) prefab = types.rows[kind]->prefab;
    chip_notice_add(execution->world, code,
                    "the batch matches nothing: cable network \"%s\" has no device of %s (hash %d)%s",
                    execution->world->cables.items[execution->housing->cable].name, prefab, prefab_hash,
                    prefab_is_there ? " with that label" : "");
}

static void notice_visits_spent(const Execution *execution) {
    static const char code[] = "batch_limit";
    if (!notice_is_new(execution->world, code, execution->housing->serial)) return;
    chip_notice_add(execution->world, code,
                    "its batches have reached %d devices in one tick, so it goes on in the next",
                    BATCH_VISITS_PER_TICK);
}

Fault use_batch(Execution *execution, const Statement *statement, const Arguments *arguments) {
    const Operation operation = statement->operation;
    const uint32_t cable = execution->housing->cable;
    if (cable == NO_ID) return FAULT_DeviceListNull;
    // The numbers are the prefab, perhaps a name, perhaps a slot, the field, and last the mode or the value.
    const bool slots = operation >= DO_read_slots, named = arguments->count - slots == 4;
    const double selector = arguments->numbers[arguments->count - 2];
    if (!slots && selector == FIELD_None && !(named && operation == DO_read_batch)) return FAULT_LogicTypeIsNone;

    const int32_t prefab_hash = to_int32(arguments->numbers[0]), name_hash = to_int32(arguments->numbers[1]);
    const Matches matches = matches_find(execution->world, cable, prefab_hash, named ? &name_hash : NULL);
    if (matches.at == NO_ID)
        notice_no_match(execution, prefab_hash,
                        named && matches_find(execution->world, cable, prefab_hash, NULL).at != NO_ID);

    const Fault fault =
        slots ? use_slots(execution, matches, arguments) : use_field(execution, matches, named, arguments);
    if (execution->batch_visits >= BATCH_VISITS_PER_TICK) notice_visits_spent(execution);
    return fault;
}

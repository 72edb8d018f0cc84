// A Pass is one instruction's visit to all its matching devices. Many chips often make the same pass in one tick, so
// its outcome is kept in a BatchMemo. The memo holds for that tick, while no thing of the matches' kind is written to
// (Things.edits counts such writes). A pass over several kinds, or over housings, is never reused.
#include "common/ic10/batches.h"

#include "common/ic10/chip_caches.h"
#include "common/ic10/execution.h"
#include "common/things/logic.h"
#include "common/things/write_notices.h"

enum { BATCH_AVERAGE, BATCH_SUM, BATCH_MINIMUM, BATCH_MAXIMUM, BATCH_COUNT };

typedef struct {
    Matches matches;
    Field field;
    BatchMemo *memo;
    uint64_t key;
} Pass;

static Pass plan_pass(World *world, Matches matches, bool named, bool writes, Field field) {
    const uint64_t first_device = matches.at == NO_ID ? NO_ID : matches.devices[matches.at];
    _Static_assert(FIELD_COUNT < 1 << 30, "a field must fit the key");
    const uint64_t key = first_device << 32 | (uint64_t)field << 2 | (uint64_t)named << 1 | writes;
    return (Pass){matches, field, batch_memo(world, key), key};
}

static bool is_remembered(const World *world, const Pass *pass) {
    const BatchMemo *memo = pass->memo;
    return memo->kind && memo->key == pass->key && memo->tick == world->tick &&
           memo->edits == world->things.edits[memo->kind];
}

static BatchMemo begin_pass(const World *world, Pass pass) {
    const Thing *first = matches_take(world, &pass.matches);
    // A housing changes as its own chip runs.
    const ThingKind kind = first && !first->type->run_chip ? first->kind : THING_NONE;
    return (BatchMemo){pass.key, world->tick, world->things.edits[kind], kind, .least = INFINITY, .most = -INFINITY};
}

static Thing *visit_next(const World *world, Pass *pass, BatchMemo *found) {
    Thing *device = matches_take(world, &pass->matches);
    if (device && device->kind != found->kind) found->kind = THING_NONE;
    found->count += device != NULL;
    return device;
}

static bool read_each(const World *world, Pass *pass) {
    BatchMemo found = begin_pass(world, *pass);
    for (const Thing *device = visit_next(world, pass, &found); device; device = visit_next(world, pass, &found)) {
        double value;
        if (!thing_read(world, device, pass->field, &value)) return false;
        found.sum += value;
        // As in the game, a NaN replaces the running value, and the next sample replaces the NaN.
        if (!(found.least <= value)) found.least = value;
        if (!(found.most >= value)) found.most = value;
    }
    *pass->memo = found;
    return true;
}

// The memo takes the count of edits from before the pass. If the pass changes anything the count rises, and the memo
// is out of date at once: so only a write that changed nothing is ever skipped.
static bool write_each(World *world, Pass *pass, double value) {
    BatchMemo found = begin_pass(world, *pass);
    found.written = value;
    for (Thing *device = visit_next(world, pass, &found); device; device = visit_next(world, pass, &found))
        if (!thing_write(world, device, pass->field, value)) return false;
    *pass->memo = found;
    return true;
}

static Fault read_matches(Execution *execution, Pass *pass, double mode, double *result) {
    if (!is_remembered(execution->world, pass) && !read_each(execution->world, pass)) return FAULT_IncorrectLogicType;
    const BatchMemo *found = pass->memo;
    execution->batch_visits += found->count;
    switch (to_int32(mode)) {
    case BATCH_AVERAGE: *result = found->sum / found->count; break;
    case BATCH_SUM: *result = found->sum; break;
    case BATCH_MINIMUM: *result = found->least == INFINITY ? 0 : found->least; break;
    case BATCH_MAXIMUM: *result = found->most; break;
    case BATCH_COUNT: *result = found->count; break;
    default: *result = 0;
    }
    return FAULT_None;
}

static Fault write_matches(Execution *execution, Pass *pass, double value) {
    const bool is_done = is_remembered(execution->world, pass) && is_same_number(pass->memo->written, value);
    if (!is_done && !write_each(execution->world, pass, value)) return FAULT_IncorrectLogicType;
    execution->batch_visits += pass->memo->count;
    return FAULT_None;
}

static void notice_no_match(const Execution *execution, int32_t prefab_hash, bool prefab_is_there) {
    static const char code[] = "empty_batch";
    if (!write_notice_is_new(execution->world, code, execution->housing)) return;
    const char *prefab = "that prefab";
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
    if (!notice_is_new(&execution->world->notices, code, execution->housing->serial)) return;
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
    const double selector = arguments->numbers[arguments->count - 2], last = arguments->numbers[arguments->count - 1];
    if (!slots && selector == FIELD_None && !(named && operation == DO_read_batch)) return FAULT_LogicTypeIsNone;

    const int32_t prefab_hash = to_int32(arguments->numbers[0]), name_hash = to_int32(arguments->numbers[1]);
    const Matches matches = matches_find(execution->world, cable, prefab_hash, named ? &name_hash : NULL);
    if (matches.at == NO_ID)
        notice_no_match(execution, prefab_hash,
                        named && matches_find(execution->world, cable, prefab_hash, NULL).at != NO_ID);
    else if (slots)
        return operation == DO_read_slots ? FAULT_IncorrectLogicSlotType : FAULT_DeviceNotSlotWriteable;

    Pass pass = plan_pass(execution->world, matches, named, !arguments->result, field_of_number(selector));
    const Fault fault = arguments->result ? read_matches(execution, &pass, last, arguments->result)
                                          : write_matches(execution, &pass, with_plain_nan(last));
    if (execution->batch_visits >= BATCH_VISITS_PER_TICK) notice_visits_spent(execution);
    return fault;
}

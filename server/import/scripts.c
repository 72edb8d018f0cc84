// Chips: each housing's script and pins, and a stand-in for whatever else a script, a logic unit or a console names.
#include "common/base/bounds.h"
#include "common/ic10/check.h"
#include "server/import/base.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#define HASH_OPENING "HASH(\""
#define SPACES " \t\r\n"

// The numbers that scripts hold, any of which may be an id or a hash, each with the fields that those scripts use.
typedef struct {
    IdMap by_number, fields_by_hash;
    LIST(FieldSet) fields;
    LIST(int64_t) script_numbers;
    FieldSet script_fields;
} Mentions;

static int32_t hash_of(const char *bytes, size_t length) { return (int32_t)crc32_z(0, (const Bytef *)bytes, length); }

static void learn_field_names(Mentions *mentions) {
    Text old_name = {0};
    for (Field field = 1; field < (Field)LOGIC_TYPE_COUNT; field++) {
        const char *name = field_table[field].name, *methane = name ? strstr(name, "Methane") : NULL;
        if (name) id_map_put(&mentions->fields_by_hash, (uint64_t)hash_of(name, strlen(name)), field);
        if (!methane) continue;
        old_name.count = 0;
        text_printf(&old_name, "%.*sVolatiles%s", (int)(methane - name), name, methane + strlen("Methane"));
        id_map_put(&mentions->fields_by_hash, (uint64_t)hash_of(old_name.items, old_name.count), field);
    }
    list_free(&old_name);
}

static void scan_word(Mentions *mentions, const char *word, size_t length) {
    const char *dot = memchr(word, '.', length), *name = dot ? dot + 1 : word;
    const uint32_t field =
        id_map_get(&mentions->fields_by_hash, (uint64_t)hash_of(name, length - (size_t)(name - word)));
    if (field != NO_ID) field_set_add(&mentions->script_fields, (Field)field);

    char digits[24] = {0}, *end;
    if (length >= sizeof digits) return;
    memcpy(digits, word, length);
    const long long number = digits[0] == '$' ? strtoll(digits + 1, &end, 16) : strtoll(digits, &end, 10);
    if (number && !*end) list_push(&mentions->script_numbers, number);
}

static void scan_script(Mentions *mentions, const char *source) {
    for (const char *at = source; *(at += strspn(at, SPACES));) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (!strncmp(at, HASH_OPENING, strlen(HASH_OPENING))) {
            at += strlen(HASH_OPENING);
            const size_t length = strcspn(at, "\"\n");
            list_push(&mentions->script_numbers, hash_of(at, length));
            at += length;
        } else {
            const size_t length = strcspn(at, SPACES "#");
            scan_word(mentions, at, length);
            at += length;
        }
    }
}

static void add_fields(FieldSet *into, const FieldSet *added) {
    for (size_t i = 0; added && i < COUNT_OF(into->bits); i++) into->bits[i] |= added->bits[i];
}

static FieldSet *fields_for(const Mentions *mentions, int64_t number) {
    const uint32_t index = id_map_get(&mentions->by_number, (uint64_t)number);
    return index == NO_ID ? NULL : &mentions->fields.items[index];
}

static void mention(Mentions *mentions, int64_t number) {
    if (!fields_for(mentions, number)) {
        id_map_put(&mentions->by_number, (uint64_t)number, mentions->fields.count);
        list_push(&mentions->fields, (FieldSet){0});
    }
    add_fields(fields_for(mentions, number), &mentions->script_fields);
}

// An unfinished device of a simulated type only holds its fields.
static void add_stand_in(Base *base, uint32_t origin) {
    const Origin *from = &base->origins[origin];
    const bool has_stand_in = thing_types[from->known->kind]->traits & TRAIT(STAND_IN);
    piece_add(base, has_stand_in ? from->known->kind : THING_GENERIC, origin, cell_of_steps(from->steps));
}

static bool loads(const char *source) {
    ScriptReport report = {0};
    const bool ok =
        strlen(source) <= MAX_SCRIPT_BYTES && script_check(&thing_type_table, source, strlen(source), &report);
    script_report_free(&report);
    return ok;
}

static void insert_chip(Base *base, uint32_t chip) {
    const SavedThing *saved = &base->save.things.items[chip];
    const uint32_t parent = id_map_get(&base->origins_by_id, (uint64_t)saved->parent);
    if (!saved->source || parent == NO_ID || !base->origins[parent].is_built) return;
    const Origin *holder = &base->origins[parent];
    Piece *piece = holder->piece == NO_ID ? NULL : &base->pieces.items[holder->piece];
    if (piece && type_holds_chip(type_of(piece)) && !piece->chip) {
        base->origins[chip].fate = FATE_MERGED;
        piece->chip = saved;
        piece->source_is_refused = !loads(saved->source);
        if (piece->source_is_refused) guess_about(base, GUESS_BAD_SCRIPT, piece);
    } else if (piece && saved_has(saved_of(base, piece), SAVED_DeviceIDs)) { // a locker has no pins
        guess_about(base, GUESS_INNER_CHIP, piece);
    }
}

static uint32_t device_for_pin(Base *base, Mentions *mentions, int64_t id) {
    const uint32_t origin = id_map_get(&base->origins_by_id, (uint64_t)id);
    if (origin == NO_ID || !base->origins[origin].has_place) return NO_ID;
    if (base->origins[origin].piece == NO_ID) add_stand_in(base, origin);
    mention(mentions, id);
    // A memory on a pin is a usual place to keep the hash for a batch.
    const double setting = saved_number(&base->save.things.items[origin], SAVED_Setting, 0);
    if (setting != 0 && fabs(setting) <= INT32_MAX) mention(mentions, (int64_t)setting);
    const uint32_t piece = base->origins[origin].piece;
    return type_is_device(thing_types[base->pieces.items[piece].kind]) ? piece : NO_ID;
}

static void wire_housing(Base *base, Mentions *mentions, uint32_t index) {
    const Piece housing = base->pieces.items[index];
    const SavedThing *saved = saved_of(base, &housing);
    mentions->script_numbers.count = 0;
    mentions->script_fields = (FieldSet){0};
    if (housing.chip) scan_script(mentions, housing.chip->source);
    for (uint32_t i = 0; i < mentions->script_numbers.count; i++) mention(mentions, mentions->script_numbers.items[i]);
    bool has_lost_pin = false;
    int pin = -1;
    FOR_EACH_SAVED(id, saved, SAVED_DeviceIDs) {
        pin++;
        if (pin >= (int)type_of(&housing)->pin_count || !is_reference_id(id->number)) continue;
        const uint32_t device = device_for_pin(base, mentions, (int64_t)id->number);
        base->pieces.items[index].pins[pin] = device;
        has_lost_pin |= device == NO_ID;
    }
    if (has_lost_pin) guess_about(base, GUESS_LOST_PIN, &base->pieces.items[index]);
}

static void mention_saved(Mentions *mentions, const SavedThing *thing) {
    for (uint32_t i = 0; i < thing->value_count; i++) {
        const SavedValue *value = &thing->values[i];
        const bool is_hash = value->tag == SAVED_CurrentOutputHash && fabs(value->number) <= INT32_MAX;
        if (is_hash || (saved_tag_is_id(value->tag) && is_reference_id(value->number)))
            mention(mentions, (int64_t)value->number);
    }
}

// What a logic unit or a console's board names.
static void mention_links(const Base *base, Mentions *mentions, const Piece *piece) {
    if (piece->origin == NO_ID || !type_of(piece)->act) return;
    mentions->script_fields = (FieldSet){0};
    mention_saved(mentions, saved_of(base, piece));
    FOR_EACH_CHILD(child, base, piece->origin) mention_saved(mentions, &base->save.things.items[child]);
}

static const FieldSet *fields_for_prefab(const Base *base, const Mentions *mentions, const SavedThing *thing) {
    const char *name = prefab_name_of(base, thing);
    return fields_for(mentions, hash_of(name, strlen(name)));
}

// Any small number in a script is the id of something, so an id counts only for a thing that has states.
static bool is_needed(const Base *base, const Mentions *mentions, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    if (!base->origins[origin].is_built || base->origins[origin].piece != NO_ID) return false;
    return fields_for_prefab(base, mentions, thing) ||
           ((thing->has_states || thing->value_count) && fields_for(mentions, thing->id));
}

static void choose_fields(Base *base, const Mentions *mentions, Piece *stand_in) {
    const SavedThing *thing = saved_of(base, stand_in);
    const FieldSet *by_id = fields_for(mentions, thing->id), *by_prefab = fields_for_prefab(base, mentions, thing);
    if (!by_id && !by_prefab) return;
    FieldSet *fields = arena_allocate(&base->arena, sizeof *fields);
    *fields = (FieldSet){0};
    add_fields(fields, by_id);
    add_fields(fields, by_prefab);
    stand_in->fields = fields;
    guess_about(base, GUESS_GENERIC, stand_in);
}

// A device with no label answers to its English name, which is mostly its prefab's: "Active Vent".
static void label_by_default_name(Base *base, const Mentions *mentions, Piece *device) {
    const char *prefab = prefab_name_of(base, saved_of(base, device));
    if (strncmp(prefab, "Structure", strlen("Structure")) != 0) return;
    Text name = {0};
    for (const char *at = prefab + strlen("Structure");
         *at && name.count < MAX_NAME_BYTES && isalnum((unsigned char)*at); at++) {
        if (name.count && isupper((unsigned char)*at)) text_append(&name, " ", 1);
        text_append(&name, at, 1);
    }
    if (name.count && fields_for(mentions, hash_of(name.items, name.count)))
        device->label = arena_copy_string(&base->arena, name.items, name.count);
    list_free(&name);
}

void attach_scripts(Base *base) {
    for (uint32_t i = 0; i < base->save.things.count; i++) insert_chip(base, i);
    Mentions mentions = {0};
    learn_field_names(&mentions);
    for (uint32_t i = 0; i < base->pieces.count; i++)
        if (type_holds_chip(type_of(&base->pieces.items[i]))) wire_housing(base, &mentions, i);
    FOR_EACH_PIECE(piece, base) mention_links(base, &mentions, piece);
    for (uint32_t i = 0; mentions.fields.count && i < base->save.things.count; i++)
        if (is_needed(base, &mentions, i)) add_stand_in(base, i);
    for (uint32_t i = 0; i < base->pieces.count; i++) {
        Piece *piece = &base->pieces.items[i];
        if (piece_has_trait(piece, TRAIT(STAND_IN))) choose_fields(base, &mentions, piece);
        if (type_is_device(type_of(piece)) && !piece->label) label_by_default_name(base, &mentions, piece);
    }
    id_map_free(&mentions.by_number);
    id_map_free(&mentions.fields_by_hash);
    list_free(&mentions.fields);
    list_free(&mentions.script_numbers);
}

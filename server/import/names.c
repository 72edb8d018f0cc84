// Names: room-ID, pipe-ID, cable-ID, and for a thing its label made into a name, or else its type and id.
#include "server/import/base.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { LONGEST_STEM = 30 }; // leaves room for an id and a count

typedef struct {
    Base *base;
    IdMap taken; // how often each name has been asked for
    Text name;
} Namer;

// Words of the world file and of `why`, and those that some readers of YAML take for a value.
static const char *const reserved[] = {"world", "mains", "none", "outdoors", "indoors", "injected", "discarded",
                                       "on",    "off",   "yes",  "no",       "y",       "n",        "true",
                                       "false", "null",  "nan",  "inf",      "infinity"};

static uint32_t ask_for(Namer *namer, const char *name) {
    const uint64_t key = XXH3_64bits(name, strlen(name));
    const uint32_t asked = id_map_get(&namer->taken, key) + 1;
    id_map_put(&namer->taken, key, asked);
    return asked; // 0 the first time
}

// Makes namer->name unique, by a count if need be, and keeps it.
static const char *claim(Namer *namer) {
    const uint32_t length = namer->name.count;
    for (uint32_t asked = ask_for(namer, namer->name.items); asked;
         asked = ask_for(namer, namer->name.items) ? asked + 1 : 0) {
        namer->name.count = length;
        text_printf(&namer->name, "-%u", asked + 1);
    }
    return arena_copy_string(&namer->base->arena, namer->name.items, namer->name.count);
}

static const char *claim_numbered(Namer *namer, const char *stem, int64_t id) {
    namer->name.count = 0;
    text_printf(&namer->name, "%s-%" PRId64, stem, id);
    return claim(namer);
}

// Reads one byte, or a Latin letter with its accent, which it drops.
static unsigned char take_plain(const unsigned char **at) {
    static const char latin_1[] = "AAAAAAACEEEEIIIIDNOOOOO-OUUUUYTsaaaaaaaceeeeiiiidnooooo-ouuuuyty"; // from U+00C0
    unsigned char plain = *(*at)++;
    if (plain == 0xC3) plain = (unsigned char)latin_1[*(*at)++ & 0x3F];
    while (**at == 0xCC) *at += 2; // combining accents
    return plain;
}

// Lower-case words joined by hyphens, from the first letter on. Empty if `text` has no letter.
static void make_stem(const char *text, bool capitals_start_words, char stem[LONGEST_STEM + 2]) {
    size_t length = 0;
    unsigned char previous = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && length < LONGEST_STEM;) {
        const char *tag_end = *at == '<' ? strchr((const char *)at, '>') : NULL; // the game's markup, as in <color=red>
        if (tag_end) at = (const unsigned char *)tag_end;
        const unsigned char plain = take_plain(&at);
        const bool starts_word = !isalnum(previous) || (capitals_start_words && isupper(plain) && islower(previous));
        previous = plain;
        if (!(length ? isalnum(plain) : isalpha(plain))) continue;
        if (length && starts_word) stem[length++] = '-';
        stem[length++] = (char)tolower(plain);
    }
    stem[length] = '\0';
}

static const char *kind_of(const Base *base, const Piece *piece) {
    const SavedThing *thing = saved_of(base, piece);
    if (thing->is_burst && piece_has_trait(piece, TRAIT(PIPE))) return "burst-pipe";
    if (!piece_has_trait(piece, TRAIT(STAND_IN))) return type_of(piece)->name;
    const char *name = prefab_name_of(base, thing);
    return strncmp(name, "Structure", strlen("Structure")) ? name : name + strlen("Structure");
}

static void name_piece(Namer *namer, Piece *piece) {
    const Base *base = namer->base;
    const SavedThing *thing = saved_of(base, piece);
    if (!thing) return;
    const bool is_plain = !type_of(piece)->registers || piece_has_trait(piece, TRAIT(PIPE));
    if (is_plain && !thing->label && !thing->is_burst) return;
    char stem[LONGEST_STEM + 2];
    make_stem(thing->label ? thing->label : "", false, stem);
    if (*stem && !ask_for(namer, stem)) {
        piece->name = arena_copy_string(&namer->base->arena, stem, strlen(stem));
        return;
    }
    if (!*stem) make_stem(kind_of(base, piece), true, stem);
    piece->name = claim_numbered(namer, *stem ? stem : "thing", thing->id);
}

void choose_names(Base *base) {
    Namer namer = {.base = base};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) ask_for(&namer, reserved[i]);
    for (uint32_t i = 0; i < base->rooms.count; i++)
        base->rooms.items[i].name = claim_numbered(&namer, "room", base->rooms.items[i].id);
    for (uint32_t i = 0; i < base->networks.count; i++)
        base->networks.items[i].name = claim_numbered(&namer, "pipe", base->networks.items[i].id);
    for (uint32_t i = 0; i < base->cables.count; i++)
        base->cables.items[i].name = claim_numbered(&namer, "cable", base->cables.items[i].id);
    for (uint32_t i = 0; i < base->pieces.count; i++) name_piece(&namer, &base->pieces.items[i]);
    id_map_free(&namer.taken);
    list_free(&namer.name);
}

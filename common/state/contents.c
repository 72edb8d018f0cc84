#include "common/state/contents.h"

#include "common/state/tagged.h"

#include <math.h>

void put_contents_member(Bytes *out, const Atmospheres *atmospheres, AtmosphereId id) {
    const CommonGases common = common_gases(atmospheres);
    const OpenValue value = member_begin(out, TAG_CONTENTS, SHORT_VALUE);
    list_reserve(out, (size_t)out->count + MOST_CONTENTS_BYTES);
    out->count = (uint32_t)(write_contents(out->items + out->count, atmospheres, &common, id) - out->items);
    value_end(out, value);
    if (stored_fire(atmospheres->traits[id])) put_whole_member(out, TAG_FIRE, stored_fire(atmospheres->traits[id]));
}

void put_amounts(Bytes *out, SpeciesSet species_set, const double moles[SPECIES_COUNT]) {
    put_whole(out, species_set);
    FOR_EACH_BIT (species, species_set) put_double(out, moles[species]);
}

SpeciesSet take_amounts(ByteReader *in, double moles[SPECIES_COUNT]) {
    const SpeciesSet species_set = (SpeciesSet)take_whole(in, ALL_SPECIES);
    FOR_EACH_BIT (species, species_set) moles[species] = take_amount(in);
    return species_set;
}

double take_amount(ByteReader *in) {
    const double amount = take_double(in);
    return reader_require(in, isfinite(amount), "an amount is not finite") ? amount : 0;
}

static double take_held_amount(ByteReader *in) {
    const double amount = take_amount(in);
    return reader_require(in, amount >= 0, "an atmosphere holds less than nothing") ? amount : 0;
}

void take_exact_contents(ByteReader *in, ExactContents *contents) {
    *contents = (ExactContents){0};
    SpeciesSet present = 0;
    const uint8_t *bytes = take_bytes(in, sizeof present);
    if (bytes) memcpy(&present, bytes, sizeof present);
    present = le32toh(present);
    if (!reader_require(in, present <= ALL_SPECIES, "a species is unknown")) return;
    contents->gas_moles = take_held_amount(in);
    contents->gas_heat_capacity = take_held_amount(in);
    contents->gas_energy_j = take_held_amount(in);
    FOR_EACH_BIT (species, present) contents->moles[species] = take_held_amount(in);
    if (present & ALL_LIQUIDS) contents->liquid_energy_j = take_held_amount(in);
}

void take_contents_member(Restorer *restorer, AtmosphereId id) {
    ExactContents contents;
    restorer_open(restorer, TAG_CONTENTS);
    take_exact_contents(&restorer->in, &contents);
    atmosphere_restore(&restorer->world->atmospheres, id, &contents);
    if (restorer_open(restorer, TAG_FIRE))
        restorer->world->atmospheres.traits[id] |= traits_of_stored_fire(take_whole(&restorer->in, STORED_FIRE));
}

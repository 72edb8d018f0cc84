#include "server/import/gas_values.h"

Value value_of_gas(const double moles[SPECIES_COUNT], double temperature_k, Arena *arena) {
    Collection amounts = map_in(arena), gas = map_in(arena);
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (moles[species] > 0) collection_put_number(&amounts, species_table[species].name, moles[species]);
    if (!amounts.value.count) return value_of_text("vacuum");
    collection_put_number(&gas, "temperature", temperature_k);
    collection_put(&gas, "moles", amounts.value);
    return gas.value;
}

void put_saved_gas(const Base *base, uint32_t atmosphere, Collection *map) {
    if (atmosphere == NO_ID || !base->keeps_gas[atmosphere]) return;
    const SavedAtmosphere *saved = &base->save.atmospheres.items[atmosphere];
    collection_put(map, "gas", value_of_gas(saved->gas.moles, kept_temperature_k(saved), map->arena));
}

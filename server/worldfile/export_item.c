#include "server/worldfile/export_item.h"

#include "server/worldfile/saved.h"

#include <math.h>

Collection export_saved(Export *export, RecordKind kind, uint32_t index, uint32_t built_index) {
    Collection saved = map_in(&export->arena);
    if (export->built && built_index != NO_ID)
        saved_record_compare((RecordOf){export->world, kind, index, &export->by_serial},
                             (RecordOf){export->built, kind, built_index, NULL}, &saved);
    return saved;
}

Value export_amounts(Export *export, const double moles[SPECIES_COUNT]) {
    Collection amounts = map_in(&export->arena);
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (moles[species] > 0) collection_put_number(&amounts, species_table[species].name, moles[species]);
    return amounts.value;
}

Value export_gas(Export *export, const double moles[SPECIES_COUNT], double energy_j) {
    Gas gas = {0};
    memcpy(gas.moles, moles, sizeof gas.moles);
    const double temperature_k = energy_j / gas_heat_capacity(&gas);
    Collection map = map_in(&export->arena);
    collection_put(&map, "moles", export_amounts(export, moles));
    collection_put_number(&map, "temperature", fmin(fmax(temperature_k, MIN_TEMPERATURE_K), MAX_TEMPERATURE_K));
    return map.value;
}

bool export_contents(Export *export, AtmosphereId id, Collection *item, Collection *saved) {
    const ExactContents exact = saved_contents(export->world, id);
    if (!export_amounts(export, exact.moles).count) return false;
    collection_put(item, "gas", export_gas(export, exact.moles, exact.gas_energy_j + exact.liquid_energy_j));
    const double totals[] = {exact.gas_moles, exact.gas_heat_capacity, exact.gas_energy_j, exact.liquid_energy_j};
    Collection list = list_in(&export->arena);
    for (size_t i = 0; i < COUNT_OF(totals); i++) collection_add(&list, value_of_number(totals[i]));
    collection_put(saved, SAVED_TOTALS, list.value);
    return true;
}

void export_item(Export *export, Collection *item, const Collection *saved) {
    if (export->built) collection_put_filled(item, "saved", saved);
    yaml_write_item(&export->yaml, &item->value);
    arena_clear(&export->arena);
}

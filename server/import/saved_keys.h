// How a thing's saved values reach its type's fields and keys.
#pragma once

#include "common/values/value_tree.h"
#include "server/import/base.h"

void put_logic(const Base *base, const Piece *piece, Collection *thing);
void put_own_keys(const Base *base, const Piece *piece, Collection *thing);

Value value_of_any_number(double number); // as keys that take nan, inf and -inf spell those

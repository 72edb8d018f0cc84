// The curves of air conditioners and wall coolers: A and B in docs/machines.md.
#pragma once

// `lead_k` is how much warmer the side that gives heat is than the side that takes it.
double efficiency_across(double lead_k);
double efficiency_at(double temperature_k);

// The methods that are about people rather than the world.
#pragma once

#include "server/serve/call.h"

bool call_auth(Call *call, Error *error);
bool call_who(Call *call, Error *error);
bool call_users(Call *call, Error *error);
bool call_clients(Call *call, Error *error);
bool call_add_user(Call *call, Error *error);
bool call_remove_user(Call *call, Error *error);
bool call_kick(Call *call, Error *error);
bool call_announce(Call *call, Error *error);

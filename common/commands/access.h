// Roles: what a client of the server may do. Each includes those before it.
#pragma once

// None is zero, so a row of a table that was given no role is found out.
typedef enum { ACCESS_ANYONE = 1, ACCESS_OBSERVER, ACCESS_PLAYER, ACCESS_BUILDER, ACCESS_ADMIN } Access;

const char *access_word(Access access);

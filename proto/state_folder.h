// What a server leaves in its state folder for clients on the same machine.
//
//   address      one line, the HOST:PORT to connect to. The server holds an exclusive flock on this file for as long
//                as it listens, so a file left by a crash, or a copy, reads as not running.
//   admin.token  one line, mode 0600.
//
// The demo, when no folder is named for it, uses ROOT/demo, or demo-2 and so on while that is in use.
// The viewer's address is `viewer` in the reply to `status`.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

#define STATE_ADDRESS_FILE "address"
#define STATE_TOKEN_FILE "admin.token"

enum { ADDRESS_BYTES = 280, TOKEN_BYTES = 257 }; // each with its NUL

// Appends $XDG_STATE_HOME/atmosd, or else ~/.local/state/atmosd.
bool state_root(Text *path, Error *error);

// The address of the running server that owns `folder`; ERROR_NOT_FOUND if none does. Another program can take the
// port of a server that has just stopped, so ask again once connected, before sending the token.
bool state_folder_address(const char *folder, char address[ADDRESS_BYTES], Error *error);
bool state_folder_token(const char *folder, char token[TOKEN_BYTES], Error *error);

// A token is printable ASCII without spaces. A BOM and white space around it are dropped.
bool token_file_read(const char *path, char token[TOKEN_BYTES], Error *error);

// Splits HOST:PORT or [IPV6]:PORT.
bool address_split(const char *address, char host[ADDRESS_BYTES], uint16_t *port, Error *error);

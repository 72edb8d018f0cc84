// A connection's input: cutting it into requests, and handling them in order and within their limits.
#pragma once

#include "server/serve/connection.h"

// For transports.
void requests_receive(Connection *connection, const char *bytes, size_t length);
void requests_try_offered_token(Connection *connection); // without waiting for its first request
void requests_end_input(Connection *connection);         // what it has asked for is still answered

// Gives it any frames that it is due, goes on with the requests that were waiting, and sends.
void requests_resume(Connection *connection);
void requests_forget(Connection *connection); // frees its input

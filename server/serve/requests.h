// A connection's input: cutting it into requests, and handling them in order and within their limits.
#pragma once

#include "server/serve/connection.h"

// Gives it any frames that it is due, goes on with the requests that were waiting, and sends.
void requests_resume(Connection *connection);
void requests_forget(Connection *connection);

void reply_with_outcome(Connection *connection, uint64_t id, const Error *error); // `true` if `error` is NULL

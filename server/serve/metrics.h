#pragma once

#include "server/serve/server.h"

// Appends the server's figures in Prometheus's text format. No label holds a client's text.
void metrics_write(Server *server, Text *page);

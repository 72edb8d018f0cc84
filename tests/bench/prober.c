#include "tests/bench/prober.h"

#include "tests/bench/bench.h"

#include <string.h>
#include <unistd.h>

static double now_ms(const Prober *prober) {
    return prober->in_cpu_time ? 1e3 * child_cpu_seconds(prober->child) : (double)uv_hrtime() / 1e6;
}

static void probe(void *context) {
    Prober *prober = context;
    char request[48] = "\x94\x00\x01\xA3get\x91", reply[13];
    const size_t length = strlen(prober->path);
    request[8] = (char)(0xA0 | length);
    memcpy(request + 9, prober->path, length);
    const int asker = connect_and_send(prober->child->port, "", 0);
    do {
        const double began = now_ms(prober);
        insist(write(asker, request, 9 + length) > 0 && recv(asker, reply, sizeof reply, MSG_WAITALL) == sizeof reply &&
                   reply[3] == '\xC0',
               NULL, "get");
        list_push(&prober->spans_ms, now_ms(prober) - began);
        uv_sleep(1);
    } while (!prober->stop);
    close(asker);
}

void prober_start(Prober *prober) {
    insist(uv_thread_create(&prober->thread, probe, prober) == 0, NULL, "starting a thread");
}

double prober_stop(Prober *prober, double quantile) {
    prober->stop = true;
    uv_thread_join(&prober->thread);
    median(prober->spans_ms.items, prober->spans_ms.count); // sorts them
    const double span_ms = prober->spans_ms.items[(size_t)(quantile * (prober->spans_ms.count - 1))];
    list_free(&prober->spans_ms);
    return span_ms;
}

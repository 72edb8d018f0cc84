// A user's program, built against the installed library: prints one field from the first frame.
#include <atmos.h>
#include <stdio.h>
#include <uv.h>

static AtmosClient *client;
static bool found;

static void on_frame(void *context, const AtmosFrame *frame) {
    (void)context, (void)frame;
    double pressure_kpa = 0;
    found = atmos_replica_get(atmos_replica(client), "hab", "Pressure", &pressure_kpa);
    printf("hab holds %g kPa\n", pressure_kpa);
    atmos_close(client);
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    const AtmosOptions options = {.address = arguments[1], .no_reconnect = true, .listener.on_frame = on_frame};
    client = atmos_connect(uv_default_loop(), &options, NULL);
    if (!client) return 2;
    atmos_subscribe(client, &(AtmosSubscription){0});
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return found ? 0 : 1;
}

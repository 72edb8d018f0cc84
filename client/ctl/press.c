// The notice `press_ignored` goes only to subscribers. `describe` has the same sentence, and costs no snapshot.
#include "client/ctl/press.h"

static void on_pressed(void *context, const AtmosValue *result, const AtmosError *error) {
    Session *session = context;
    if (!error && session->press_obstacle.count)
        print_line(stderr, STYLE_YELLOW, "atmosctl: warning: %s [press_ignored]", session->press_obstacle.items);
    show_reply(session, result, error);
}

static void on_described(void *context, const AtmosValue *description, const AtmosError *error) {
    Session *session = context;
    if (error) {
        session_fail(session, error);
        return;
    }
    const AtmosValue *obstacle = atmos_member(description, "press_obstacle");
    if (obstacle && obstacle->kind == ATMOS_STRING) text_printf(&session->press_obstacle, "%s", obstacle->string);
    const AtmosValue target = atmos_string(session->pressed);
    atmos_call(session->client, "press", &target, 1, on_pressed, session);
}

ExitStatus run_press(Session *session, Words words) {
    session->pressed = words.items[0];
    const AtmosValue target = atmos_string(session->pressed);
    const ExitStatus status = run_one_call(session, "describe", &target, 1, on_described);
    list_free(&session->press_obstacle);
    return status;
}

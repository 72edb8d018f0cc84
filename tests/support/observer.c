#include "tests/support/observer.h"

#include <check.h>

Subscription cells_between(Coord from, Coord to) {
    return (Subscription){true, true, {from.x >> 2, from.y >> 2, from.z >> 2}, {to.x >> 2, to.y >> 2, to.z >> 2},
                          1,    false};
}

Subscription all_cells(void) {
    return cells_between((Coord){-MAX_COORDINATE, -MAX_COORDINATE, -MAX_COORDINATE},
                         (Coord){MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE});
}

Observer observer_join(Publisher *publisher, Subscription subscription) {
    Observer observer = {.subscription = subscription, .replica = atmos_replica_create(NULL)};
    publisher_subscribe(publisher, &observer.subscriber, &subscription);
    return observer;
}

void observer_leave(Publisher *publisher, Observer *observer) {
    publisher_unsubscribe(publisher, &observer->subscriber);
    atmos_replica_destroy(observer->replica);
    observer->replica = NULL;
}

bool observer_receive(Publisher *publisher, Observer *observer) {
    while (!publisher_deliver(publisher, &observer->subscriber, &observer->last)) {
        if (!publisher_is_preparing(publisher)) return false;
        publisher_prepare(publisher);
    }
    for (uint32_t i = 0; i < observer->last.count; i++) {
        Frame *frame = observer->last.frames[i];
        AtmosError error;
        if (!atmos_replica_apply(observer->replica, frame_bytes(frame), frame->size, &error))
            ck_abort_msg("%s: %s", error.code, error.message);
    }
    return true;
}

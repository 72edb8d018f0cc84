// A subscriber joined straight to a replica, with no socket between. A frame that is refused fails the test.
#pragma once

#include "client/lib/replica.h"
#include "proto/publisher.h"

typedef struct {
    Subscription subscription;
    Subscriber subscriber;
    AtmosReplica *replica;
    Delivery last;
} Observer;

Subscription all_cells(void);
Subscription cells_between(Coord from, Coord to);

Observer observer_join(Publisher *publisher, Subscription subscription);
void observer_leave(Publisher *publisher, Observer *observer);

// Applies what it is due, after any preparing; false if that is nothing.
bool observer_receive(Publisher *publisher, Observer *observer);

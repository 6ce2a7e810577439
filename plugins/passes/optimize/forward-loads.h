/* What is known to be in memory, at each point of a walk in the order of the text. */

#pragma once

#include "places.h"

/* Beyond so many the oldest goes, which bounds the work for each access and each jump. */
#define MAX_FACTS 48

typedef struct _Fact Fact;

typedef struct
{
  guint length;
  Fact *items[MAX_FACTS]; /* from the oldest on */
} Facts;

typedef struct
{
  UmberValue jump;
  Fact **facts;
  guint n_facts;
} Arrival;

/* The jumps that meet at one point. */
typedef struct
{
  Arrival *items;
  guint length;
} Arrivals;

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  Facts facts;
} Forwarder;

/* Takes in an instruction with effects. It may replace a load, and remove a store. */
void forwarder_visit (Forwarder *self, UmberValue value, UmberOp op, UmberEffects effects);

/* Forgets whatever some trip of @loop may change. */
void forwarder_enter_loop (Forwarder *self, UmberValue loop);

void forwarder_depart (Forwarder *self, UmberValue jump, Arrivals *arrivals);
void forwarder_resume (Forwarder *self, const Arrival *arrival);

/* Goes on with what holds at all of @arrivals, which are jumps to @construct. If they are its
 * exits, they need not agree on the values. */
void forwarder_meet (Forwarder *self, UmberValue construct, const Arrivals *arrivals,
                     gboolean are_exits);

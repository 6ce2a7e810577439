/* An axis is a shader that grows with a number, and a route is one compile of it. Between them,
 * the routes go through every feature. */

#pragma once

#include "meter.h"

typedef struct
{
  char *name;
  char **lines;
} Axis;

/* Those in the folder `axes`, whose README gives the format. */
GPtrArray *axes_load (void);
char *axis_write_shader (const Axis *axis, const char *language, guint n);

extern const guint n_routes;

const char *route_get_name (guint route);
/* Its N on @axis. It is 0 if the route cannot take that shader. */
guint route_get_size (guint route, const Axis *axis);
/* Adds to @costs, by account. It ends the program if the shader does not compile. */
void route_take (guint route, const Axis *axis, guint n, Cost *costs);

/* What a route gives. That is kept for the routes that start from it, until it is forgotten. */
GBytes *route_get_product (const char *route, const Axis *axis, guint n);
void routes_forget_products (void);

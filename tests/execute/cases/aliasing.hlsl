// A parameter is a copy, even when the function can reach its argument another way.
#include "put.hlsli"

//! buffer cells 5 6
//! expect cells 55 6
RWStructuredBuffer<int> cells;
static int global;
groupshared int shared_cell;

int write_then_read(inout int x) { x = 50; return global; }
int read_after_write(int x) { global = 99; return x; }
void overwrite(out int x) { x = 1; global = 2; }
int two_views(inout int a, int b) { a += 1; return b; }
void add_cell(inout int x) { x *= 10; x += cells[0]; }
void add_shared(inout int x) { x *= 10; x += shared_cell; }
void move_index(inout int x, inout int index) { index = 0; x = -1; }

[numthreads(1, 1, 1)]
void main()
{
  global = hide(1);
  put(write_then_read(global));   //= 1
  put(global);                    //= 50
  put(read_after_write(global));  //= 50
  overwrite(global);
  put(global);                    //= 1

  int x = hide(4);
  put(two_views(x, x));           //= 4
  put(x);                         //= 5

  add_cell(cells[0]);
  shared_cell = hide(3);
  add_shared(shared_cell);
  put(shared_cell);               //= 33

  int a[2] = { 10, 20 };
  int index = hide(1);
  move_index(a[index], index);
  put(int3(a[0], a[1], index));   //= 10 -1 0
}

#version 430

// An atomic counter becomes a member of a storage buffer.
//! buffer gl_AtomicCounterBlock_0 5
//! buffer gl_DefaultUniformBlock 10
//! expect gl_AtomicCounterBlock_0 6
#include "put.inc"

layout(local_size_x = 1) in;
layout(binding = 0) uniform atomic_uint counter;
uniform int step;

void main()
{
  put(int(atomicCounterIncrement(counter)) + step); //= 15
}

// A vote takes in all four lanes of a quad.

//! needs waves
//! buffer rows 16*0
RWStructuredBuffer<int> rows;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  rows[id] = QuadAny(id == 3);      //! expect rows 4*true 4*false
  rows[id + 8] = QuadAll(id != 2);  //! expect rows 4*false 4*true
}

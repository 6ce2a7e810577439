//: for glsl:450 essl:320
//: with profile=ps_6_0

groupshared float depth; //: error workgroup memory in a stage without workgroups

[earlydepthstencil]
float main() : SV_Depth //: [essl] error writing the depth after early tests
{
  return depth;
}

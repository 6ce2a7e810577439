// Two streams of one type go through one function. Only the first is rasterized, so the middle
// pixel stays empty.

//! needs geometry
//! topology points
//! draw 1
//! target colour r32f size=3x1
//! expect colour 1.0 0.0 3.0

struct Vertex
{
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  float value : VALUE;
};

float vs() : FIRST { return 1; }

void plot(inout PointStream<Vertex> stream, uint pixel, float first)
{
  Vertex vertex = { (pixel + 0.5) / 1.5 - 1, 0, 0.5, 1, 1, first + pixel };
  stream.Append(vertex);
}

[maxvertexcount(3)]
void gs(point float first[1] : FIRST, inout PointStream<Vertex> drawn,
        inout PointStream<Vertex> kept)
{
  plot(drawn, 0, first[0]);
  plot(kept, 1, first[0]);
  plot(drawn, 2, first[0]);
}

float ps(float value : VALUE) : SV_Target { return value; }

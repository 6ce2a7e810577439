void mainImage(out vec4 color, vec2 place) { color = vec4(sin(iTime)); }

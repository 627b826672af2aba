// After the #version line, essl/libprobe.glsl and answer.glsl. A query has a line of pixels.
uniform sampler2D queries, page;
out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    result = answer(at.x, texelFetch(queries, ivec2(0, at.y), 0), texelFetch(queries, ivec2(1, at.y), 0),
                    texelFetch(queries, ivec2(2, at.y), 0).xyz, page);
}

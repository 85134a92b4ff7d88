// A grid of one-metre squares on any shape, with no UVs needed.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.8);
uniform vec3 line_color : source_color = vec3(1.0);
uniform float line_strength : hint_range(0.0, 1.0) = 0.4;
// Draws the grid in the object's own space, so that it moves along.
uniform bool moves_with_object = false;

const float LINE_METRES = 0.025;
const float CHECKER_SHADE = 0.045;
// Upright faces are darker, so that steps stand out in any light.
const float UPRIGHT_SHADE = 0.14;

varying vec3 grid_position;
varying vec3 grid_normal;

void vertex() {
	grid_position = moves_with_object ? VERTEX : (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	grid_normal = moves_with_object ? NORMAL : MODEL_NORMAL_MATRIX * NORMAL;
}

// How much of this pixel the lines cover. Far lines fade instead of flickering.
float lines(vec2 point, vec2 pixel) {
	vec2 from_line = abs(fract(point + 0.5) - 0.5);
	vec2 width = max(vec2(LINE_METRES), pixel);
	vec2 cover = clamp((width * 0.5 - from_line) / pixel + 0.5, 0.0, 1.0) * LINE_METRES / width;
	return max(cover.x, cover.y);
}

float checker(vec2 point, vec2 pixel) {
	vec2 wave = clamp(sin(point * PI) / (pixel * PI), -1.0, 1.0);
	return 0.5 + 0.5 * wave.x * wave.y;
}

void fragment() {
	// The bias stops a 45 degree face from flickering between two planes.
	vec3 facing = abs(grid_normal) * vec3(1.0, 1.05, 1.02);
	bool is_level = facing.y > max(facing.x, facing.z);
	vec2 point = is_level ? grid_position.xz : facing.x > facing.z ? grid_position.zy : grid_position.xy;
	vec2 pixel = max(fwidth(point), vec2(0.0001));
	vec3 square = color * (1.0 - CHECKER_SHADE * checker(point, pixel));
	square *= 1.0 - UPRIGHT_SHADE * (1.0 - abs(grid_normal.y));
	ALBEDO = mix(square, line_color, lines(point, pixel) * line_strength);
	ROUGHNESS = 0.9;
	SPECULAR = 0.2;
}

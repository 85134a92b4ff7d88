// Weathered masonry on any shape, with no UVs needed: courses on walls, flags on floors, and moss.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.6);
uniform vec3 moss_color : source_color = vec3(0.26, 0.4, 0.24);
uniform vec2 stone_metres = vec2(0.9, 0.4);
uniform float moss : hint_range(0.0, 1.0) = 0.3;

const float JOINT_METRES = 0.035;

varying vec3 world_position;
varying vec3 world_normal;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world_normal = normalize(MODEL_NORMAL_MATRIX * NORMAL);
}

float hash(vec2 cell) {
	return fract(sin(dot(cell, vec2(41.3, 97.7))) * 9713.5);
}

float noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 blend = smoothstep(0.0, 1.0, fract(point));
	float near = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), blend.x);
	return mix(near, mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), blend.x), blend.y);
}

void fragment() {
	vec3 facing = abs(world_normal);
	bool is_level = facing.y > 0.7;
	vec2 point = is_level ? world_position.xz : facing.x > facing.z ? world_position.zy : world_position.xy;
	vec2 stones = point / stone_metres;
	stones.x += hash(vec2(floor(stones.y), 3.0));
	vec2 inset = (0.5 - abs(fract(stones) - 0.5)) * stone_metres;
	float grain = noise(point * 7.0);
	float face = smoothstep(0.0, JOINT_METRES * (0.6 + grain), min(inset.x, inset.y));
	vec3 stone = color * (0.72 + 0.34 * hash(floor(stones)) + 0.12 * grain) * mix(0.45, 1.0, face);

	float damp = 0.62 * noise(point * 0.23) + 0.26 * noise(point * 1.1) + 0.12 * grain + 0.1 * (1.0 - face);
	float foot = is_level ? 1.0 : smoothstep(-0.7, 1.0, world_position.y);
	float growth = smoothstep(0.0, 0.1, damp + moss + 0.3 * (1.0 - foot) - 1.0);
	ALBEDO = mix(stone, moss_color * (0.7 + 0.5 * noise(point * 3.3)), growth) * foot;
	ROUGHNESS = 0.92;
	SPECULAR = 0.2;
}

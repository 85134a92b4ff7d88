// Dark water with drifting glints.
shader_type spatial;
render_mode unshaded;

uniform vec3 deep_color : source_color = vec3(0.05, 0.13, 0.2);
uniform vec3 glint_color : source_color = vec3(0.12, 0.27, 0.36);

void fragment() {
	vec2 point = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xz;
	point += 0.9 * sin(point.yx * vec2(0.71, 0.53) + TIME * 0.6) + 0.3 * sin(point.yx * 1.9 - TIME);
	float wave = sin(point.x * 1.7 + point.y * 2.3) * sin(point.x * 0.9 - point.y * 0.6);
	ALBEDO = mix(deep_color, glint_color, 0.15 * (wave + 1.0) + 0.6 * smoothstep(0.8, 0.95, wave));
}

// Clear water with drifting glints, seen from above and below.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, shadows_disabled;

uniform vec4 color : source_color = vec4(0.1, 0.52, 0.62, 0.55);

void fragment() {
	vec2 point = 2.2 * (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xz;
	point += 0.9 * sin(point.yx * vec2(0.71, 0.53) + TIME * 0.6) + 0.3 * sin(point.yx * 1.9 - TIME);
	float wave = sin(point.x * 1.7 + point.y * 2.3) * sin(point.x * 0.9 - point.y * 0.6);
	float glint = 0.14 * smoothstep(0.75, 0.95, wave);
	ALBEDO = color.rgb + glint;
	ALPHA = color.a + glint + 0.3 * pow(1.0 - abs(dot(NORMAL, VIEW)), 3.0);
	ROUGHNESS = 0.3;
}

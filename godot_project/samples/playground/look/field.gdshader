// Shows the edge of a gravity area as a faint bubble.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

uniform vec4 color : source_color = vec4(1.0);

void fragment() {
	float rim = pow(1.0 - abs(dot(normalize(NORMAL), VIEW)), 2.0);
	ALBEDO = color.rgb;
	ALPHA = color.a * mix(0.1, 1.0, rim);
}

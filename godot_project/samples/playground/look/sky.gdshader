// A gradient with soft clouds, above and below the floating level.
shader_type sky;

uniform vec3 zenith_color : source_color = vec3(0.2, 0.47, 0.85);
uniform vec3 horizon_color : source_color = vec3(0.83, 0.9, 0.96);
uniform vec3 cloud_color : source_color = vec3(1.0, 0.99, 0.97);
uniform sampler2D cloud_noise : repeat_enable, filter_linear;

// Compatibility hands over sRGB colours and the other renderers linear ones. Both blend as sRGB.
const vec3 GAMMA = vec3(CURRENT_RENDERER == RENDERER_COMPATIBILITY ? 1.0 : 2.2);

vec3 blend(vec3 from, vec3 to, float weight) {
	return pow(mix(pow(from, 1.0 / GAMMA), pow(to, 1.0 / GAMMA), weight), GAMMA);
}

void sky() {
	float height = abs(EYEDIR.y);
	vec3 clear = blend(horizon_color, zenith_color, pow(height, 0.6));
	float noise = texture(cloud_noise, 0.2 * EYEDIR.xz / (height + 0.25)).r;
	float cloud = smoothstep(0.55, 0.8, noise) * smoothstep(0.0, 0.15, height);
	COLOR = blend(clear, cloud_color, 0.85 * cloud);
}

extends RigidBody3D
## Hops into the air when it is used.

const TOSS_VELOCITY := Vector3(0.0, 5.0, 0.0)
const TOSS_SPIN := Vector3(3.0, 1.0, 2.0)


func use() -> void:
	linear_velocity = TOSS_VELOCITY
	angular_velocity = TOSS_SPIN

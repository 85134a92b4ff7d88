//! ENet takes a hitch for congestion, and then drops most unreliable packets for seconds. Characters send little and at
//! a fixed rate, so that relieves nothing, and it leaves them hanging in the air.

use godot::classes::enet_packet_peer::PeerStatistic;
use godot::classes::{ENetMultiplayerPeer, ENetPacketPeer, MultiplayerApi};

/// ENet's own settings: milliseconds, and steps of its scale.
const INTERVAL: i32 = 5000;
const DECELERATION: f64 = 2.0;

/// For both ways of the connection to `peer`, unless the game has configured the throttle itself.
pub fn turn_off(api: &MultiplayerApi, peer: i32) {
    let enet = api.get_multiplayer_peer().and_then(|peer| peer.try_cast::<ENetMultiplayerPeer>().ok());
    let Some(mut link) = enet.filter(|_| api.get_peers().contains(peer)).and_then(|enet| enet.get_peer(peer))
    else {
        return;
    };
    if link.is_active() && link.get_statistic(PeerStatistic::PACKET_THROTTLE_DECELERATION) == DECELERATION {
        link.throttle_configure(INTERVAL, ENetPacketPeer::PACKET_THROTTLE_SCALE, 0);
    }
}

//! `RustCharacterNetwork`: its properties, its RPCs, and the role that it has on this peer.

mod onlooker;
mod overlay;
mod owner;
mod server;
mod throttle;

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use godot::register::RpcConfig;
use rust_character_core::net::{self, TickRate};

use self::onlooker::Onlooker;
use self::overlay::SharedOverlay;
use self::owner::Owner;
use self::server::Server;
use crate::busy::{self, Busy};
use crate::controller::{ControlOverride, RustCharacterController};
use crate::problems::Problems;

const SERVER: i32 = 1;
/// A client starts again after this many seconds with no state, as the server may have loaded its level later.
const PATIENCE: f32 = 1.5;
const SUBSCRIBE: &str = "_subscribe";
const COMMANDS: &str = "_take_commands";
const STATE: &str = "_take_state";
const CUES: &str = "_take_cues";
const OVERLAY: &str = "_take_overlay";

enum Role {
    Server(Server),
    Owner(Owner),
    Onlooker(Onlooker),
}

/// Who this peer is, and who owns the character.
#[derive(Clone, Copy, PartialEq)]
struct Peers {
    own: i32,
    owner: i32,
}

/// Makes the controller that it is a child of work in a multiplayer game.
///
/// The server decides where the character is. Its owner sends intents and sees their result at once, and all
/// other clients see it interpolated and animated. Call `take_hit`, `die` and `teleport` on the server.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterNetwork {
    /// The peer that steers the character, which must be the same on every peer. At 0 it is the character's name
    /// if that is a number, or else the character's multiplayer authority.
    #[export]
    owner_peer: i32,
    named_peer: Option<i32>,
    peers: Option<Peers>,
    role: Option<Role>,
    /// Seconds since a client last heard from the server, or asked it.
    silence: f32,
    control: Option<ControlOverride>,
    problems: Problems,
    base: Base<Node>,
}

// Any peer may call the RPCs, whoever the node's authority is, so each checks its sender and its argument.
#[godot_api]
impl RustCharacterNetwork {
    /// Emitted on the owner when the server disagreed with its prediction, with the distance in metres.
    #[signal]
    fn corrected(distance: f32);

    #[func]
    fn _subscribe(&mut self) {
        if let (sender, Some(Role::Server(server))) = (self.sender(), &mut self.role) {
            server.subscribe(sender);
            self.base().get_multiplayer().into_iter().for_each(|api| throttle::turn_off(&api, sender));
        }
    }

    #[func]
    fn _take_commands(&mut self, packet: Variant) {
        if let (sender, Some(Role::Server(server)), Ok(packet)) =
            (self.sender(), &mut self.role, packet.try_to::<PackedByteArray>())
        {
            server.receive(sender, packet.as_slice());
        }
    }

    #[func]
    fn _take_state(&mut self, packet: Variant) {
        let state = self.read_from_server(&packet);
        if state.is_some() {
            self.silence = 0.0;
        }
        match (state, &mut self.role) {
            (Some(state), Some(Role::Owner(owner))) => owner.receive(state),
            (Some(state), Some(Role::Onlooker(onlooker))) => onlooker.receive(state),
            _ => {}
        }
    }

    #[func]
    fn _take_overlay(&mut self, packet: Variant) {
        let (Some(character), Ok(packet)) = (self.character(), packet.try_to::<PackedByteArray>()) else {
            return;
        };
        let (sender, character, packet) = (self.sender(), character.bind(), packet.as_slice());
        match &mut self.role {
            Some(Role::Server(server)) => server.receive_overlay(sender, packet),
            Some(Role::Owner(owner)) if sender == SERVER => _ = owner.overlay.receive(packet, &character),
            Some(Role::Onlooker(_)) if sender == SERVER => {
                _ = SharedOverlay::default().receive(packet, &character)
            }
            _ => {}
        }
    }

    #[func]
    fn _take_cues(&mut self, packet: Variant) {
        if let (Some((cues, state)), Some(Role::Onlooker(onlooker))) =
            (self.read_from_server(&packet), &mut self.role)
        {
            onlooker.timeline.add_cues(cues);
            onlooker.receive(state);
            self.silence = 0.0;
        }
    }
}

#[godot_api]
impl INode for RustCharacterNetwork {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            // This comes before a camera of the character's could take the view.
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::POST_ENTER_TREE => self.base_mut().set_physics_process(true),
            NodeNotification::EXIT_TREE => {
                self.take_role(None);
                self.give_character_back();
            }
            NodeNotification::PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }
}

impl RustCharacterNetwork {
    fn enter(&mut self) {
        let (reliable, unreliable) = (TransferMode::RELIABLE, TransferMode::UNRELIABLE);
        for (method, transfer_mode) in [
            (SUBSCRIBE, reliable),
            (COMMANDS, unreliable),
            (STATE, unreliable),
            (CUES, reliable),
            (OVERLAY, reliable),
        ] {
            let config = RpcConfig { rpc_mode: RpcMode::ANY_PEER, transfer_mode, ..RpcConfig::default() };
            config.configure_node(&mut self.base_mut(), method);
        }
        let Some(character) = self.character() else {
            return self.report("it does nothing. Make it a child of a RustCharacterController.");
        };
        self.named_peer = character.get_name().to_string().parse().ok();
        self.take_role(self.present_peers(&character));
    }

    fn tick(&mut self) {
        let Some(mut character) = self.character() else { return };
        let peers = self.present_peers(&character);
        if peers != self.peers {
            self.take_role(peers);
        }
        let dt = self.base().get_physics_process_delta_time() as f32;
        self.silence += dt;
        if self.silence > PATIENCE {
            self.silence = 0.0;
            match &mut self.role {
                Some(Role::Owner(owner)) => *owner = Owner::default(),
                Some(Role::Onlooker(onlooker)) => *onlooker = Onlooker::default(),
                _ => {}
            }
        }
        let Some(mut role) = self.role.take_if(|_| dt > 0.0) else { return };
        // The character's signals run scripts, which may use this node.
        let mut link = Link { node: self.to_gd() };
        let let_go = busy::let_go(self);
        match &mut role {
            Role::Server(server) => server.tick(&mut character, &mut link, dt),
            Role::Owner(owner) => owner.tick(&mut character, &mut link, dt),
            Role::Onlooker(onlooker) => onlooker.tick(&mut character, &mut link, dt),
        }
        drop(let_go);
        if self.peers == peers && self.role.is_none() {
            self.role = Some(role);
        }
    }

    /// None while connecting, and after the connection is lost.
    fn present_peers(&self, character: &Gd<RustCharacterController>) -> Option<Peers> {
        let api = self.base().get_multiplayer()?;
        let own = match api.get_multiplayer_peer() {
            Some(peer) if peer.get_connection_status() != ConnectionStatus::CONNECTED => return None,
            // It is connected, but has yet to be authenticated.
            Some(peer) if peer.get_unique_id() != SERVER && !api.get_peers().contains(SERVER) => return None,
            Some(peer) => peer.get_unique_id(),
            None => SERVER,
        };
        let chosen = Some(self.owner_peer).filter(|peer| *peer != 0).or(self.named_peer);
        Some(Peers { own, owner: chosen.unwrap_or_else(|| character.get_multiplayer_authority()) })
    }

    fn take_role(&mut self, peers: Option<Peers>) {
        self.give_character_back();
        let Some(mut character) = self.character() else { return };
        let mut character = character.bind_mut();
        let old = self.role.take();
        self.role = peers.map(|Peers { own, owner }| match (own, old) {
            (SERVER, Some(Role::Server(server))) => Role::Server(server.handed_to(owner)),
            (SERVER, _) => Role::Server(Server::default().handed_to(owner)),
            _ if own == owner => Role::Owner(Owner::default()),
            _ => Role::Onlooker(Onlooker::default()),
        });
        (self.peers, self.silence) = (peers, 0.0);
        character.keep_cues(matches!(self.role, Some(Role::Server(_))));
        // The server's own characters run as they would offline.
        if peers != Some(Peers { own: SERVER, owner: SERVER }) {
            self.control = Some(character.override_control(matches!(self.role, Some(Role::Owner(_)))));
        }
    }

    fn give_character_back(&mut self) {
        if let Some((control, mut character)) = self.control.take().zip(self.character()) {
            character.bind_mut().restore_control(control);
        }
    }

    fn character(&self) -> Option<Gd<RustCharacterController>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn sender(&self) -> i32 {
        self.base().get_multiplayer().map_or(0, |api| api.get_remote_sender_id())
    }

    fn read_from_server<T: serde::de::DeserializeOwned>(&self, packet: &Variant) -> Option<T> {
        net::decode(packet.try_to::<PackedByteArray>().ok().filter(|_| self.sender() == SERVER)?.as_slice())
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

/// A role's way to the other peers.
struct Link {
    node: Gd<RustCharacterNetwork>,
}

impl Link {
    /// The server sends only to those who ask, as a packet for a node that is not there yet is an error.
    fn subscribe(&mut self) {
        self.call(SERVER, SUBSCRIBE, &[]);
    }

    fn send(&mut self, peer: i32, method: &str, packet: &[u8]) {
        self.call(peer, method, &[PackedByteArray::from(packet).to_variant()]);
    }

    fn call(&mut self, peer: i32, method: &str, arguments: &[Variant]) {
        if self.node.is_inside_tree() {
            self.node.rpc_id(peer.into(), method, arguments);
        }
    }
}

fn tick_rate() -> TickRate {
    TickRate(Engine::singleton().get_physics_ticks_per_second() as u32)
}

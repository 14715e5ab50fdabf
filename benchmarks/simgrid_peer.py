"""Prints SimGrid's CPU time without set-up, and its step time, for the flows on standard input."""

import json
import sys
import time

import simgrid

_PLAIN_MAX_MIN = [
    "--cfg=network/model:CM02",
    "--cfg=network/crosstraffic:0",
    "--log=root.thres:error",
]


def main() -> None:
    job = json.load(sys.stdin)
    engine = simgrid.Engine([sys.argv[0], *_PLAIN_MAX_MIN])
    # In a star, a route is all that leaves its source, so looking it up costs nothing.
    zone = simgrid.NetZone.create_star_zone("fabric")
    arcs = {arc for route in job["routes"] for arc in route}
    links = {arc: zone.create_link(f"arc{arc}", job["bytes_per_s"]).seal() for arc in arcs}
    pairs = []
    for flow, route in enumerate(job["routes"]):
        source, target = (zone.create_host(f"{end}{flow}", 1e9).seal() for end in ("from", "to"))
        hops = [simgrid.LinkInRoute(links[arc]) for arc in route]
        zone.add_route(source.netpoint, None, None, None, hops, False)
        zone.add_route(None, target.netpoint, None, None, [], False)
        pairs.append((source, target))
    zone.seal()

    def send_all() -> None:
        sending = [simgrid.Comm.sendto_async(*pair, job["bytes"]) for pair in pairs]
        start = time.process_time()
        simgrid.Comm.wait_all(sending)
        print(time.process_time() - start, simgrid.Engine.clock)

    simgrid.Actor.create("sender", pairs[0][0], send_all)
    engine.run()


if __name__ == "__main__":
    main()

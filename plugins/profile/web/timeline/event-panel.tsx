// The details of the selected event.

import { type ComponentChildren, formatCount, formatInteger, type Loaded, View } from "runboard";
import { inHlo, Link } from "../link";
import type { Camera } from "./camera";
import { Drawer } from "./drawer";
import { type Located, spanOf } from "./scene";
import { lighting } from "./settings";
import { formatLength, formatMoment } from "./time";
import type { EventDetails, FlowEnds, Place } from "./wire";

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Facts({ camera, event }: { camera: Camera; event: Located<EventDetails> }) {
  const { source, place } = event;
  const lane = source.lanes.get(place.lane);
  const linkTo = (other: Place, note = "", text = other.name) => (
    <p key={other.id} class="timeline-related">
      <button type="button" class="rb-name" title={other.name} onClick={() => camera.reveal({ source, place: other })}>
        {text}
      </button>
      <span class="rb-muted">{note}</span>
    </p>
  );
  const linksTo = ({ ends, count }: FlowEnds) =>
    count > 0 && [
      ...ends.map((other) => {
        const delay = other.start - place.start;
        return linkTo(other, `${formatLength(Math.abs(delay))} ${delay < 0 ? "earlier" : "later"}`);
      }),
      count > ends.length && `and ${formatInteger(count - ends.length)} more`,
    ];
  const share =
    place.duration > 0 && `${formatMoment(place.self)} (${Math.round((place.self / place.duration) * 100)}%)`;
  const { count, total, longest } = place.same_name;
  const args = Object.entries(place.args);
  return (
    <div class="timeline-facts">
      <dl aria-label="Event">
        <Fact name="Category">{place.category}</Fact>
        <Fact name="Track">{[lane?.name, lane?.context].filter(Boolean).join(" · ")}</Fact>
        <Fact name="Start">{formatMoment(spanOf(event).from)}</Fact>
        <Fact name="Duration">{place.duration > 0 ? formatMoment(place.duration) : "Instant"}</Fact>
        <Fact name="Self time">{share}</Fact>
        <Fact name="HLO">
          {place.hlo && (
            <Link to={inHlo(place.hlo.module, place.hlo.instruction)}>
              {place.hlo.instruction} in {place.hlo.module}
            </Link>
          )}
        </Fact>
        <Fact name="Same name">
          {count > 1 && (
            <>
              <Link to={lighting(place.name)}>{formatCount(count, "event")}</Link>
              {total > 0 && `, ${formatLength(total / count)} on average`}
            </>
          )}
        </Fact>
        <Fact name="Longest of them">
          {longest.duration > place.duration && linkTo(longest, "", formatLength(longest.duration))}
        </Fact>
        <Fact name="Within">{place.parent && linkTo(place.parent)}</Fact>
        <Fact name="Flows in">{linksTo(place.flows_in)}</Fact>
        <Fact name="Flows out">{linksTo(place.flows_out)}</Fact>
        <Fact name="Full name">
          {"long_name" in place.args ? "" : place.long_name || (place.name.length > 80 && place.name)}
        </Fact>
      </dl>
      <dl aria-label="Arguments">
        {args.map(([name, value]) => (
          <Fact key={name} name={name}>
            {typeof value === "string" && value ? value : JSON.stringify(value)}
          </Fact>
        ))}
        {args.length === 0 && <p class="rb-muted">No arguments</p>}
      </dl>
    </div>
  );
}

export function EventPanel({ camera, of }: { camera: Camera; of: Loaded<Located<EventDetails> | undefined> }) {
  const event = of.state === "ready" ? of.value : undefined;
  return (
    <Drawer title={event?.place.name ?? "Event"} onZoom={event && (() => camera.focus(spanOf(event)))}>
      <View of={of}>{(value) => value && <Facts camera={camera} event={value} />}</View>
    </Drawer>
  );
}

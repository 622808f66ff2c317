import { Icon } from "runboard";
import { lookOf } from "./findings";
import "./kinds.css";

export function KindName({ kind, severity }: { kind: string; severity?: string }) {
  return (
    <span class="health-kind" data-kind={kind} data-severity={severity}>
      <Icon name={lookOf(kind).icon} />
      {lookOf(kind).title}
    </span>
  );
}

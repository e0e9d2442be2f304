import { CallError, connect, textOf } from "./shop.mjs";
import * as everything from "./everything.mjs";

const kindOf = (error: unknown) => (error instanceof CallError ? error.kind : error);

const shop = await connect();
const [posted, boxed] = await Promise.all([shop.shipTo({ by: "post", zip: "010", 'odd"key': '"; //' }), shop.shipTo({ by: "locker", box: 7 })]);
const stops: string[] = [posted, boxed].flatMap((result) => result.structuredContent.route.next.map((stop) => stop.name));
console.log(stops.join(), await shop.then2().catch(kindOf));
console.log(...(await Promise.all([shop.crash().catch(kindOf), shop.then2().catch(kindOf)])));
await shop.close();

const other = await everything.connect();
console.log(textOf(await other.getSum({ a: 2, b: 40 })));
await other.close();

const absent = await connect({ cic: "no-such-program" });
console.log(await absent.then2().catch(kindOf));

export function refusedByTheCompiler() {
  // @ts-expect-error A locker has a number.
  shop.shipTo({ by: "locker", zip: "010" });
  // @ts-expect-error It needs arguments.
  other.getSum();
  // @ts-expect-error A stop has no such member.
  return posted.structuredContent.route.nickname;
}

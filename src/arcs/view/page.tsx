import type { JSX } from 'preact';
import type { Input, State } from '../controller';
import { Chooser } from './chooser';
import { Footer, Notice } from './footer';
import { Header } from './header';
import type { Scroller } from './scroller';
import { Sheet } from './sheet';

export interface Props {
  readonly state: State;
  readonly push: (input: Input) => void;
}

export function Page({ scroller, ...props }: Props & { scroller: Scroller }): JSX.Element {
  const { choosing, drawing } = props.state;
  return (
    <>
      <Header {...props} />
      {drawing.lock && <Notice complaint={drawing.lock} push={props.push} kind="lock" />}
      {drawing.notice && <Notice complaint={drawing.notice} push={props.push} kind="news" />}
      {drawing.undrawn && <Notice complaint={{ message: drawing.undrawn }} push={props.push} kind="news" />}
      <Sheet {...props} scroller={scroller} />
      {choosing ? <Chooser choosing={choosing} push={props.push} /> : <Footer {...props} />}
    </>
  );
}

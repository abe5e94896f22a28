import { Module } from '@nestjs/common';
import { RouterModule } from '../router/router.module.js';
import { WorkspacesModule } from '../workspaces/workspaces.module.js';
import { Learner } from './learner.js';
import { Offers } from './offers.js';

/** Draws lessons from reviews, and proposes them on the forge. */
@Module({
  imports: [RouterModule, WorkspacesModule],
  providers: [Learner, Offers],
  exports: [Learner, Offers],
})
export class LessonsModule {}
